package io.ladle.database.postgresql;

import io.ladle.row.BadValueException;
import io.ladle.row.RowBatch;
import io.ladle.row.Values;
import java.util.Arrays;

/** Turns a batch's rows into one of COPY's formats, in a buffer that it reuses. */
abstract class CopyEncoder {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** After {@link #encode}, the batch's bytes from the start. */
    byte[] out = new byte[512 * 1024];

    /** The options of the COPY statement. */
    abstract String options();

    abstract byte[] header();

    abstract byte[] trailer();

    /** Appends a row, and returns where it ends. */
    abstract int encodeRow(RowBatch batch, int row, int at);

    /** Returns the number of bytes. */
    final int encode(RowBatch batch) {
        int end = 0;
        for (int row = 0; row < batch.size(); row++) {
            end = encodeRow(batch, row, end);
        }
        return end;
    }

    /** The buffer, with room for so many more bytes. */
    final byte[] room(int at, int bytes) {
        if (bytes > out.length - at) {
            out = Arrays.copyOf(out, Math.addExact(Math.addExact(at, bytes), at / 2));
        }
        return out;
    }

    /** The server would call it an invalid byte sequence, and name a line of the COPY rather than of the input. */
    static void refuseNul(RowBatch batch, int row, int column) {
        byte[] heap = batch.heap();
        int at = batch.offsetAt(row, column);
        int end = at + batch.lengthAt(row, column);
        long zeros = 0;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            long word = BinaryCopy.longAt(heap, at);
            zeros |= (word - ONES) & ~word;
        }
        for (; at < end; at++) {
            zeros |= (heap[at] - 1) & ~heap[at];
        }
        if ((zeros & HIGH_BITS) != 0) {
            throw new BadValueException(
                    row,
                    column,
                    Values.text(batch, row, column).replace("\0", "\\0"),
                    "holds a NUL character, which PostgreSQL's text cannot. Remove it, or load into a bytea column.");
        }
    }
}
