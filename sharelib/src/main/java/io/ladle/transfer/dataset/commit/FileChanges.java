package io.ladle.transfer.dataset.commit;

import io.ladle.transfer.Report;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that one commit does to a directory. Paths are relative to it, and the empty one is the directory itself.
 *
 * @param additions each new file, by its path
 * @param manifests by directory; empty to take a manifest away
 * @param completed the directories whose {@code _SUCCESS} goes first and comes back last, so that it never marks a mixture
 */
public record FileChanges(
        List<String> removals,
        Map<String, WrittenFile> additions,
        Map<String, Optional<Manifest>> manifests,
        List<String> completed) {
    static String within(String directory, String name) {
        return directory.isEmpty() ? name : directory + "/" + name;
    }

    /** The directory of a relative path. */
    public static String directoryOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    @Override
    public String toString() {
        return Report.count(additions.size(), "new file") + ", " + removals.size() + " removed";
    }
}
