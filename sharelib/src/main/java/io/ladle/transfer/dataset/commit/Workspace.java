package io.ladle.transfer.dataset.commit;

import io.ladle.store.Volume;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A run's private directory, and the way from there into its target. */
public sealed interface Workspace permits RenameWorkspace, UploadWorkspace {
    /** The two moments of a commit at which no other run can change the target. Each may prevent it by throwing. */
    interface Turn {
        FileChanges arrange() throws IOException;

        /** @param evidence the entry of the workspace by which {@link #fence} will tell whether the commit happened */
        void beforeCommit(Path evidence) throws IOException;
    }

    /** Makes one from which the target can be reached, and whose files inherit the target's ACLs. */
    static Workspace create(Volume volume, Path target, @Nullable Path temporaryRoot) throws IOException {
        Path parent = temporaryRoot;
        if (parent == null) {
            parent = volume.exists(target) ? target : target.getParent();
        }
        return volume.renamesAtomically()
                ? RenameWorkspace.create(volume, parent, target)
                : UploadWorkspace.create(volume, parent, target);
    }

    /** One that some run has made. */
    static Workspace at(Volume volume, Path root, Path target, OnLostUpload onLostUpload) {
        return root.getName().endsWith(UploadWorkspace.SUFFIX)
                ? new UploadWorkspace(volume, root, target, onLostUpload)
                : new RenameWorkspace(volume, root, target);
    }

    Volume volume();

    Path root();

    Path target();

    Drafts drafts() throws IOException;

    /** Waits for its turn at the target, commits, and carries the changes out. */
    void commit(List<WrittenFile> files, Turn turn) throws IOException;

    /**
     * Sees to it that its run cannot commit from now on, and carries out what the run has committed.
     *
     * @param evidence as {@link Turn#beforeCommit} had it, relative to the root; empty if it never came to that
     * @return whether the run had committed; empty if the workspace has been deleted
     */
    Optional<Boolean> fence(String evidence) throws IOException;

    /** Removes it, with whatever it has not published. */
    void delete() throws IOException;
}
