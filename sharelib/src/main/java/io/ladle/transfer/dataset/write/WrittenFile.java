package io.ladle.transfer.dataset.write;

import io.ladle.store.Upload;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A finished file that no reader sees yet.
 *
 * @param name its name among the run's {@link Drafts}
 * @param directory where it belongs, relative to the target; empty for the target itself
 * @param checksum its CRC-32C
 * @param upload null unless its bytes wait in an upload
 */
public record WrittenFile(
        String name,
        String directory,
        long rows,
        long bytes,
        int checksum,
        @Nullable Upload upload) implements Serializable {
    /** The same file, for a target that is one directory higher. */
    public WrittenFile beneath(String parent) {
        String longer = directory.isEmpty() ? parent : parent + "/" + directory;
        return new WrittenFile(name, longer, rows, bytes, checksum, upload);
    }
}
