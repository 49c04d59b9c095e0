package io.ladle.row;

import java.io.Closeable;
import java.io.IOException;

/** Takes rows to a database or a file. Closing it before {@link #finish} abandons them. */
public interface RowWriter extends Closeable {
    /**
     * Takes every row of the batch, and keeps no reference to it.
     *
     * @throws BadValueException for a value that the destination cannot hold, with its row and column
     */
    void write(RowBatch batch) throws IOException;

    /** Completes the output, and returns how many rows it holds, by the destination's own count if it keeps one. */
    long finish() throws IOException;
}
