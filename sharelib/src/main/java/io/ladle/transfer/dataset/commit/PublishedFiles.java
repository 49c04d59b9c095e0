package io.ladle.transfer.dataset.commit;

import io.ladle.state.Delivery;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * What has become of a delivery's files. Users and Oozie's {@code <prepare>} delete them, users edit and copy them, and
 * later runs reuse their names. A manifest says which commit added a file. Without one, its size and time must tell.
 *
 * @param areAllThere whether they are as they were delivered
 * @param present the files that are the delivery's, perhaps edited
 * @param absent those that are gone, and whose names no other commit has taken
 * @param lookalikes files with a delivered file's name and size but another time: copies, or another run's
 */
public record PublishedFiles(boolean areAllThere, Set<String> present, Set<String> absent, List<String> lookalikes) {
    public static final PublishedFiles NONE = new PublishedFiles(false, Set.of(), Set.of(), List.of());

    /** @param directory where to look, which need not be where they were delivered */
    public static PublishedFiles of(Delivery delivery, Volume volume, Path directory) throws IOException {
        String commit = WorkNames.idOf(delivery.workspace());
        Map<String, String> commits = commitsByFile(delivery, volume, directory);
        Set<String> present = new TreeSet<>();
        Set<String> absent = new TreeSet<>();
        List<String> lookalikes = new ArrayList<>();
        boolean intact = volume.exists(directory);
        for (Delivery.File file : delivery.files()) {
            String addedBy = commits.getOrDefault(file.name(), "");
            if (!addedBy.isEmpty() && !addedBy.equals(commit)) {
                continue;
            }
            Optional<FileStatus> found = volume.status(Volume.child(directory, file.name()));
            boolean sameSize =
                    found.filter(status -> status.getLen() == file.bytes()).isPresent();
            intact &= sameSize;
            if (found.isEmpty()) {
                absent.add(file.name());
            } else if (addedBy.equals(commit) || file.name().contains(commit.substring(0, 8))) {
                present.add(file.name());
            } else if (sameSize) {
                // Where a rename is a copy, it changes the time.
                boolean same = found.get().getModificationTime() == file.modified() || !volume.renamesAtomically();
                (same ? present : lookalikes).add(file.name());
            }
        }
        return new PublishedFiles(intact && present.size() == delivery.files().size(), present, absent, lookalikes);
    }

    /** A commit adds all of its files or none, so one is proof of it. */
    boolean showsCommit() {
        return areAllThere || !present.isEmpty();
    }

    private static Map<String, String> commitsByFile(Delivery delivery, Volume volume, Path root) throws IOException {
        Map<String, String> commits = new HashMap<>();
        for (String directory : delivery.files().stream()
                .map(file -> FileChanges.directoryOf(file.name()))
                .distinct()
                .toList()) {
            for (Manifest.Entry entry : Manifest.readIfSound(volume, Volume.child(root, directory))
                    .map(Manifest::files)
                    .orElse(List.of())) {
                commits.put(FileChanges.within(directory, entry.name()), entry.commit());
            }
        }
        return commits;
    }
}
