package io.ladle.state;

import io.ladle.store.Journal;
import io.ladle.store.Volume;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/**
 * What has become of a delivery's files. Users and Oozie's {@code <prepare>} delete them, and later runs reuse names.
 *
 * @param present the files that are still the ones delivered
 * @param lookalikes files with a delivered file's name and size but another time: copies, or another run's
 */
public record PublishedFiles(boolean areAllThere, List<String> present, List<String> lookalikes) {
    public static final PublishedFiles NONE = new PublishedFiles(false, List.of(), List.of());

    public static PublishedFiles of(Delivery delivery, Volume volume) throws IOException {
        List<String> present = new ArrayList<>();
        List<String> lookalikes = new ArrayList<>();
        for (Delivery.File file : delivery.files()) {
            Optional<FileStatus> found = volume.status(Journal.child(delivery.output(), file.name()))
                    .filter(status -> status.getLen() == file.bytes());
            if (found.isPresent()) {
                // Where a rename is a copy, it changes the time.
                boolean same = found.get().getModificationTime() == file.modified() || !volume.renamesAtomically();
                (same ? present : lookalikes).add(file.name());
            }
        }
        boolean all = present.size() == delivery.files().size() && volume.exists(delivery.output());
        return new PublishedFiles(all, present, lookalikes);
    }
}
