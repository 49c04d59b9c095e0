package io.ladle.transfer.exporting.input;

import io.ladle.store.Digests;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The files of one export.
 *
 * @param location the directory, file or pattern that holds them
 * @param files in the order in which a later row overrides an earlier one
 */
public record Input(Path location, List<InputFile> files, Completeness completeness) {
    /** Whether having no files can be taken to mean having no rows. */
    public enum Completeness {
        /** A {@code _SUCCESS} file or a metastore says that this is all. */
        VOUCHED_FOR,
        UNKNOWN
    }

    public long bytes() {
        return files.stream().mapToLong(InputFile::length).sum();
    }

    /** Changes when a file is added, removed or rewritten. */
    public String fingerprint() {
        return Digests.of(files.stream()
                .map(file -> file.path().toUri().getPath() + " " + file.length() + " " + file.modified())
                .toArray(String[]::new));
    }
}
