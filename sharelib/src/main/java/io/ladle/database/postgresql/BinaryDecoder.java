package io.ladle.database.postgresql;

import static io.ladle.database.postgresql.BinaryCopy.intAt;
import static io.ladle.database.postgresql.BinaryCopy.longAt;
import static io.ladle.database.postgresql.BinaryCopy.shortAt;

import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Special;

/** Turns the rows of a binary COPY into a batch's. */
final class BinaryDecoder {
    private final int[] layouts;
    private final int[] scales;

    BinaryDecoder(Schema schema) {
        layouts = new int[schema.width()];
        scales = new int[schema.width()];
        for (int column = 0; column < layouts.length; column++) {
            layouts[column] = BinaryCopy.layout(schema.column(column).kind());
            scales[column] = schema.column(column).type().scale();
        }
    }

    /** Adds the row whose first field starts here, and returns where it ends. */
    int decodeRow(byte[] in, int start, RowBatch batch) {
        int at = start;
        for (int column = 0; column < layouts.length; column++) {
            int length = intAt(in, at);
            at += Integer.BYTES;
            if (length == BinaryCopy.NULL) {
                batch.setNull(column);
                continue;
            }
            switch (layouts[column]) {
                case BinaryCopy.INT4 -> batch.setLong(column, intAt(in, at));
                case BinaryCopy.INT8 -> batch.setLong(column, longAt(in, at));
                case BinaryCopy.NUMERIC -> batch.setLong(column, Numerics.decode(in, at, scales[column]));
                case BinaryCopy.TEXT, BinaryCopy.BYTES -> batch.setBytes(column, in, at, length);
                case BinaryCopy.DATE -> batch.setLong(column, date(intAt(in, at)));
                default -> decodeOther(in, at, batch, column);
            }
            at += length;
        }
        batch.endRow();
        return at;
    }

    private void decodeOther(byte[] in, int at, RowBatch batch, int column) {
        switch (layouts[column]) {
            case BinaryCopy.BOOL -> batch.setLong(column, in[at]);
            case BinaryCopy.INT2 -> batch.setLong(column, shortAt(in, at));
            case BinaryCopy.FLOAT4 -> batch.setDouble(column, Float.intBitsToFloat(intAt(in, at)));
            case BinaryCopy.TIME -> batch.setLong(column, longAt(in, at) * BinaryCopy.NANOS_PER_MICRO);
            case BinaryCopy.TIMESTAMP -> timestamp(longAt(in, at), batch, column);
            default -> Numerics.decodeWide(in, at, batch, column);
        }
    }

    private static long date(int days) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            return days > 0 ? Special.INFINITY : Special.NEGATIVE_INFINITY;
        }
        return (long) days + BinaryCopy.EPOCH_DAYS;
    }

    private static void timestamp(long micros, RowBatch batch, int column) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            batch.setTimestamp(column, micros > 0 ? Special.INFINITY : Special.NEGATIVE_INFINITY, 0);
            return;
        }
        long seconds = Math.floorDiv(micros, BinaryCopy.MICROS_PER_SECOND);
        int fraction = (int) (micros - seconds * BinaryCopy.MICROS_PER_SECOND);
        batch.setTimestamp(column, seconds + BinaryCopy.EPOCH_SECONDS, fraction * BinaryCopy.NANOS_PER_MICRO);
    }
}
