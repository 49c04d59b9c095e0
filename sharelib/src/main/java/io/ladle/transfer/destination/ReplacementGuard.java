package io.ladle.transfer.destination;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import io.ladle.store.RecordLog;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.commit.DirectoryCommit;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Refuses to replace a directory that holds more than one dataset, which is what a slip in a path leads to. */
public final class ReplacementGuard {
    private ReplacementGuard() {}

    public static void requireApartFromHome(Volume volume, Path target) {
        if (Volume.isWithin(volume.fileSystem().getHomeDirectory(), target)) {
            throw new UsageException(
                    ErrorCode.TARGET_UNSAFE, target + " cannot be the target: it holds your home directory.");
        }
    }

    /** Files and partitions are a dataset's own, and so are hidden entries, unless they are a state or a saved job. */
    public static void requireOneDataset(Volume volume, Path target) throws IOException {
        inspect(volume, target, target, false);
    }

    private static void inspect(Volume volume, Path target, Path directory, boolean isHidden) throws IOException {
        for (FileStatus entry : DirectoryCommit.contents(volume, directory)) {
            Path path = entry.getPath();
            if (!entry.isDirectory()) {
                if (RecordLog.isRecord(path) || (isHidden && path.getName().equals("job.json"))) {
                    throw refusal(target, "the records in " + directory);
                }
            } else if (isHidden || Volume.isHidden(path)) {
                inspect(volume, target, path, true);
            } else if (Dataset.isPartition(path)) {
                inspect(volume, target, path, false);
            } else {
                throw refusal(target, "the directory " + path + ", which is no partition");
            }
        }
    }

    private static FailureException refusal(Path target, String what) {
        return new FailureException(
                ErrorCode.TARGET_UNSAFE,
                "Replacing " + target + " would destroy " + what + ". Name the table's own directory. If all that is"
                        + " there is meant to go, delete it first.");
    }
}
