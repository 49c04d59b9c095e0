package io.ladle.row;

import java.io.Closeable;
import java.io.IOException;

/** A stream of rows from a database or a file. */
public interface RowReader extends Closeable {
    /**
     * Clears the batch and fills it with the next rows.
     *
     * @return false, with the batch empty, once the stream has ended and is known to be complete
     */
    boolean read(RowBatch batch) throws IOException;
}
