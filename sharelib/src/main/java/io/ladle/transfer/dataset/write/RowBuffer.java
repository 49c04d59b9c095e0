package io.ladle.transfer.dataset.write;

import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Rows packed into bytes, for the length of one task. Equal rows give equal bytes. */
final class RowBuffer {
    private static final int LARGEST_CELL = 1 + Long.BYTES + Integer.BYTES;

    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** @param position comes back as the row's position */
    void add(RowBatch batch, int row, long position) {
        reserve(Long.BYTES).putLong(position);
        for (int column = 0; column < batch.schema().width(); column++) {
            Kind kind = batch.schema().column(column).kind();
            if (batch.isNull(row, column)) {
                reserve(1).put((byte) 0);
            } else if (kind.isBytes()) {
                int length = batch.lengthAt(row, column);
                reserve(LARGEST_CELL + length)
                        .put((byte) 1)
                        .putInt(length)
                        .put(batch.heap(), batch.offsetAt(row, column), length);
            } else {
                reserve(LARGEST_CELL).put((byte) 1).putLong(batch.longAt(row, column));
                if (kind.isTimestamp()) {
                    bytes.putInt(batch.nanosAt(row, column));
                }
            }
        }
    }

    /** Moves the next row of such bytes into a batch. */
    static void unpack(ByteBuffer rows, RowBatch batch) {
        long position = rows.getLong();
        for (int column = 0; column < batch.schema().width(); column++) {
            Kind kind = batch.schema().column(column).kind();
            if (rows.get() == 0) {
                batch.setNull(column);
            } else if (kind.isBytes()) {
                int length = rows.getInt();
                batch.setBytes(column, rows.array(), rows.arrayOffset() + rows.position(), length);
                rows.position(rows.position() + length);
            } else {
                batch.setTimestamp(column, rows.getLong(), kind.isTimestamp() ? rows.getInt() : 0);
            }
        }
        batch.endRow(position);
    }

    /** The bytes, not copied. Nothing can be added until {@link #clear}. */
    ByteBuffer contents() {
        return bytes.flip();
    }

    /** A copy of what {@link #contents} gave. */
    ByteBuffer copy() {
        return ByteBuffer.wrap(Arrays.copyOf(bytes.array(), bytes.limit()));
    }

    int capacity() {
        return bytes.capacity();
    }

    void clear() {
        bytes.clear();
    }

    private ByteBuffer reserve(int length) {
        if (bytes.remaining() < length) {
            int needed = bytes.position() + length;
            bytes = ByteBuffer.allocate(needed + needed / 2).put(bytes.flip());
        }
        return bytes;
    }
}
