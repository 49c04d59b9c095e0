package io.ladle.transfer.dataset.commit;

import io.ladle.store.Digests;
import io.ladle.transfer.dataset.Dataset;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** The names that commits use in and beside a target. */
final class WorkNames {
    private static final String PREFIX = "_ladle_work_";

    private WorkNames() {}

    /** Whether a directory entry is some run's workspace or journal, which other runs leave alone. */
    static boolean isMachinery(Path entry) {
        return entry.getName().startsWith(PREFIX) || entry.getName().equals(Dataset.PENDING);
    }

    static boolean isWorkspaceOf(Path entry, Path target) {
        return entry.getName().startsWith(prefixFor(target));
    }

    static Path unusedPath(Path parent, Path target) {
        return new Path(parent, prefixFor(target) + Digests.unique());
    }

    /** What tells a workspace, and so its commit, from all others. */
    static String idOf(Path workspace) {
        return StringUtils.substringBefore(StringUtils.substringAfterLast(workspace.getName(), "_"), ".");
    }

    private static String prefixFor(Path target) {
        return PREFIX + Digests.of(target.toUri().getPath()).substring(0, 8) + "_";
    }
}
