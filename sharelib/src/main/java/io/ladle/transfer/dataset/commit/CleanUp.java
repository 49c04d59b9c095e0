package io.ladle.transfer.dataset.commit;

import io.ladle.store.Volume;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what is no longer needed. That never fails a run: a later one tries again. */
final class CleanUp {
    private static final Logger LOG = LoggerFactory.getLogger(CleanUp.class);

    interface Step {
        void run() throws IOException;
    }

    private CleanUp() {}

    static void attempt(Path what, Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Could not clean up {}: {}", what, e.toString());
        }
    }

    static void delete(Workspace workspace) {
        attempt(workspace.root(), () -> {
            workspace.delete();
            LOG.info("Cleaned up {}", workspace.root());
        });
    }

    /** Removes what dead runs on the same target left beside a workspace, if nothing has touched it for so long. */
    static void sweep(Workspace own, Duration idle) {
        Volume volume = own.volume();
        long cutoff = Instant.now().minus(idle).toEpochMilli();
        attempt(own.root().getParent(), () -> {
            for (FileStatus entry : volume.list(own.root().getParent())) {
                if (WorkNames.isWorkspaceOf(entry.getPath(), own.target()) && lastTouched(volume, entry) <= cutoff) {
                    delete(Workspace.at(volume, entry.getPath(), own.target(), OnLostUpload.STOP));
                }
            }
        });
    }

    /** A directory of an object store has no time of its own. What is left of a deleted workspace counts as ancient. */
    private static long lastTouched(Volume volume, FileStatus workspace) throws IOException {
        if (workspace.getPath().getName().endsWith(UploadWorkspace.SUFFIX)) {
            return volume.status(new Path(workspace.getPath(), UploadWorkspace.OPEN))
                    .map(FileStatus::getModificationTime)
                    .orElse(0L);
        }
        return workspace.getPath().getName().endsWith(RenameWorkspace.TRASH) ? 0 : workspace.getModificationTime();
    }
}
