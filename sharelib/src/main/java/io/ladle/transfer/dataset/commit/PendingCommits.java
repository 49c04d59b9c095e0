package io.ladle.transfer.dataset.commit;

import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The runs that have their turn at a target, or had it when they died. */
public final class PendingCommits {
    private static final Logger LOG = LoggerFactory.getLogger(PendingCommits.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(50);

    private interface Condition {
        boolean holds() throws IOException;
    }

    private PendingCommits() {}

    /** Leaves a directory as some commit made it, though that commit was to the table of which it is a partition. */
    public static void recover(Volume volume, Path directory, OnLostUpload onLostUpload) throws IOException {
        for (Path target : Dataset.withTableAbove(directory)) {
            finish(volume, target, onLostUpload);
        }
    }

    /** Completes what another run has committed on the target. A run that has not gets a moment, then is cancelled. */
    static void finish(Volume volume, Path target, OnLostUpload onLostUpload) throws IOException {
        for (FileStatus entry : volume.list(new Path(target, Dataset.PENDING))) {
            if (entry.isDirectory()) {
                RenameJournal journal =
                        new RenameJournal(volume, target, entry.getPath().getName());
                await(journal::isUndecided);
                LOG.info("Recovering the commit {}", entry.getPath());
                journal.finish();
                continue;
            }
            Optional<UploadWorkspace> owner = UploadWorkspace.ofTurn(volume, entry.getPath(), onLostUpload);
            if (owner.isPresent()) {
                await(owner.get()::isAtWork);
                // One that has stepped back for a rival is alive, and has nothing to recover.
                if (volume.exists(entry.getPath())) {
                    LOG.info("Recovering the commit {}", entry.getPath());
                    owner.get().settle();
                }
            }
        }
        release(volume, target);
    }

    static void release(Volume volume, Path target) {
        Path pending = new Path(target, Dataset.PENDING);
        CleanUp.attempt(pending, () -> volume.deleteIfEmpty(pending));
    }

    private static void await(Condition atWork) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (atWork.holds() && System.nanoTime() < deadline) {
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
