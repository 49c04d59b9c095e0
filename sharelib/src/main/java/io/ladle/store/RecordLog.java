package io.ladle.store;

import io.ladle.row.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * A directory of numbered, immutable records. A writer reads the newest record and appends the next number; of two
 * writers that read the same record, one fails.
 */
public final class RecordLog {
    private static final Pattern NAME = Pattern.compile("\\d{10}\\.json");

    private final Volume volume;
    private final Path directory;

    public RecordLog(Path directory, Configuration conf) throws IOException {
        this.volume = Volume.of(directory, conf);
        this.directory = directory;
        if (!volume.renamesAtomically()) {
            throw new UsageException(directory + " cannot hold state, because renames there are not atomic. "
                    + "Choose a directory on HDFS or on a local disk.");
        }
    }

    public Path directory() {
        return directory;
    }

    public Path path(long number) {
        return new Path(directory, String.format(Locale.ROOT, "%010d.json", number));
    }

    /** The numbers of the records, oldest first. The first record ever written is 1. */
    public List<Long> numbers() throws IOException {
        return volume.list(directory).stream()
                .map(entry -> entry.getPath().getName())
                .filter(NAME.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(0, name.indexOf('.'))))
                .toList();
    }

    /** Whether the directory holds visible files that are not records. */
    public boolean holdsOtherFiles() throws IOException {
        return volume.list(directory).stream()
                .anyMatch(entry -> !Volume.isHidden(entry.getPath())
                        && !NAME.matcher(entry.getPath().getName()).matches());
    }

    public Optional<byte[]> read(long number) throws IOException {
        return volume.read(path(number));
    }

    /**
     * Adds a record.
     *
     * @return false if another writer has written this number, or gone past it
     */
    public boolean append(long number, byte[] record) throws IOException {
        volume.makeDirectories(directory);
        // Old records get deleted, so a writer that has slept can find its number free again.
        return volume.publish(path(number), record) && numbers().stream().noneMatch(other -> other > number);
    }

    public void delete(long number) throws IOException {
        volume.delete(path(number));
    }
}
