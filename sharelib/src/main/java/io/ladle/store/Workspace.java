package io.ladle.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A run's private directory. Its output becomes public by one rename out of here, which is the commit. So whoever
 * renames the whole directory away has fenced the run: from then on it cannot commit, and what is left inside shows
 * whether it had.
 */
public record Workspace(Volume volume, Path root) {
    static final String TRASH = "_trash";

    private static final String PREFIX = "_ladle_work_";
    private static final String FENCED = "_fenced";

    /** Creates a workspace for a target, in the given directory. */
    public static Workspace create(Volume volume, Path parent, Path target) throws IOException {
        Workspace workspace = new Workspace(volume, unusedPath(parent, target));
        volume.makeDirectories(workspace.files());
        volume.makeDirectories(new Path(workspace.bundle(), Journal.ADDED));
        // Made now, because making a directory later would bring a fenced workspace back.
        volume.makeDirectories(new Path(workspace.bundle(), Journal.REMOVING));
        volume.makeDirectories(new Path(workspace.root, Journal.DECISION));
        return workspace;
    }

    /** A hidden name that {@link #sweep} knows. */
    static Path unusedPath(Path parent, Path target) {
        return new Path(parent, prefixFor(target) + Digests.unique());
    }

    /** Whether a directory entry is some run's workspace or journal, which other runs leave alone. */
    public static boolean isMachinery(Path entry) {
        return entry.getName().startsWith(PREFIX) || entry.getName().equals(Journal.PENDING);
    }

    /** Removes what dead runs on the target left in a directory, if nothing has touched it for so long. */
    public static void sweep(Volume volume, Path parent, Path target, Duration idle) throws IOException {
        long cutoff = Instant.now().minus(idle).toEpochMilli();
        String prefix = prefixFor(target);
        for (FileStatus entry : volume.list(parent)) {
            String name = entry.getPath().getName();
            if (name.startsWith(prefix) && (name.endsWith(TRASH) || entry.getModificationTime() <= cutoff)) {
                discard(volume, entry.getPath());
            }
        }
    }

    public String id() {
        return root.getName().substring(root.getName().lastIndexOf('_') + 1);
    }

    /** Where task attempts write, winners and losers alike. */
    public Path files() {
        return new Path(root, "files");
    }

    /** Where the winning files are gathered. For a new target, this directory becomes the target. */
    public Path gathered() {
        return new Path(bundle(), Journal.ADDED);
    }

    /** What becomes a target's pending directory. */
    Path stage() {
        return new Path(root, "stage");
    }

    Path bundle() {
        return new Path(stage(), id());
    }

    /** Takes the directory from its run. The result does not exist if the directory was deleted before. */
    public Workspace fence() throws IOException {
        Path fenced = root.suffix(FENCED);
        volume.move(root, fenced);
        return new Workspace(volume, fenced);
    }

    public void delete() throws IOException {
        discard(volume, root);
        discard(volume, root.suffix(FENCED));
    }

    /** The rename comes first, because a half-deleted workspace would look like one that has committed. */
    private static void discard(Volume volume, Path directory) throws IOException {
        Path trash = directory.suffix(TRASH);
        if (volume.renamesAtomically()) {
            volume.move(directory, trash);
        }
        volume.delete(volume.renamesAtomically() ? trash : directory);
    }

    private static String prefixFor(Path target) {
        return PREFIX + Digests.of(target.toUri().getPath()).substring(0, 8) + "_";
    }
}
