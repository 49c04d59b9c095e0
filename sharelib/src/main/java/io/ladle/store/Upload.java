package io.ladle.store;

import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * A multipart upload to an object store: a file that nobody sees until some process completes it.
 *
 * @param id the store's handle of the upload, in Base64
 * @param parts the handles of its parts in order, in Base64; none until all are uploaded
 */
public record Upload(Path path, String id, List<String> parts) implements Serializable {
    public Upload {
        parts = List.copyOf(parts);
    }
}
