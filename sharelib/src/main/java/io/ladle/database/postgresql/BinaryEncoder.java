package io.ladle.database.postgresql;

import static io.ladle.database.postgresql.BinaryCopy.putInt;
import static io.ladle.database.postgresql.BinaryCopy.putLong;
import static io.ladle.database.postgresql.BinaryCopy.putShort;

import io.ladle.database.jdbc.Mappings;
import io.ladle.row.BadValueException;
import io.ladle.row.Column;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Special;
import io.ladle.row.Values;
import java.util.Set;

/** Writes binary COPY, which costs the server the least, but in which it casts nothing. */
final class BinaryEncoder extends CopyEncoder {
    /** The most that a field takes beyond the bytes that its value has in the heap. */
    private static final int FIELD_ROOM = Integer.BYTES + Numerics.ROOM;

    private static final Set<String> TEXT_WITH_A_LAYOUT = Set.of("uuid", "json", "jsonb");
    private static final int UUID_DIGITS = 32;
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;

    // The server's range, counted from 1970: 4714-11-24 BC to 5874897-12-31 for a date, and to 294276-12-31 with a
    // time.
    private static final long FIRST_DAY = -2_440_588;
    private static final long LAST_DAY = 2_145_042_905;
    private static final long LAST_SECOND = 9_224_318_015_999L;

    private final int[] layouts;
    private final int[] scales;
    private final int rowRoom;

    /** @param columns for each of which {@link #takes} holds */
    BinaryEncoder(Schema columns) {
        layouts = columns.columns().stream().mapToInt(BinaryEncoder::layout).toArray();
        scales = columns.columns().stream()
                .mapToInt(column -> column.type().scale())
                .toArray();
        rowRoom = Short.BYTES + FIELD_ROOM * layouts.length;
    }

    /** Whether the column's kind, or its type's name, tells all of its binary form. */
    static boolean takes(Column column) {
        if (column.kind() == Kind.TEXT) {
            return PostgresTypes.isPlainText(column) || TEXT_WITH_A_LAYOUT.contains(column.databaseType());
        }
        return !PostgresTypes.isMoney(column) && !column.databaseType().equals("oid");
    }

    private static int layout(Column column) {
        return switch (column.databaseType()) {
            case "uuid" -> BinaryCopy.UUID;
            case "jsonb" -> BinaryCopy.JSONB;
            default -> BinaryCopy.layout(column.kind());
        };
    }

    @Override
    String options() {
        return "(FORMAT binary)";
    }

    @Override
    byte[] header() {
        return BinaryCopy.header();
    }

    @Override
    byte[] trailer() {
        return new byte[] {BinaryCopy.TRAILER, BinaryCopy.TRAILER};
    }

    @Override
    int encodeRow(RowBatch batch, int row, int start) {
        putShort(room(start, rowRoom), start, layouts.length);
        int at = start + Short.BYTES;
        for (int column = 0; column < layouts.length; column++) {
            int from = at + Integer.BYTES;
            if (batch.isNull(row, column)) {
                putInt(out, at, BinaryCopy.NULL);
                at = from;
                continue;
            }
            long value = batch.longAt(row, column);
            int end =
                    switch (layouts[column]) {
                        case BinaryCopy.INT4 -> int4((int) value, from);
                        case BinaryCopy.INT8 -> int8(value, from);
                        case BinaryCopy.NUMERIC -> Numerics.encode(value, scales[column], out, from);
                        case BinaryCopy.TEXT -> text(batch, row, column, from);
                        case BinaryCopy.DATE -> int4(date(batch, row, column), from);
                        default -> encodeOther(batch, row, column, from);
                    };
            putInt(out, at, end - from);
            at = end;
        }
        return at;
    }

    private int encodeOther(RowBatch batch, int row, int column, int at) {
        long value = batch.longAt(row, column);
        return switch (layouts[column]) {
            case BinaryCopy.BOOL -> int1((int) value, at);
            case BinaryCopy.INT2 -> int1((int) value, int1((int) value >> 8, at));
            case BinaryCopy.FLOAT4 -> int4(Float.floatToRawIntBits((float) batch.doubleAt(row, column)), at);
            case BinaryCopy.TIME -> int8(time(batch, row, column), at);
            case BinaryCopy.TIMESTAMP -> int8(timestamp(batch, row, column), at);
            case BinaryCopy.BYTES -> bytes(batch, row, column, at);
            case BinaryCopy.UUID -> uuid(batch, row, column, at);
            // The version of the format, and then the text.
            case BinaryCopy.JSONB -> text(batch, row, column, int1(1, at));
            default -> wideNumeric(batch, row, column, at);
        };
    }

    private int int1(int value, int at) {
        out[at] = (byte) value;
        return at + 1;
    }

    private int int4(int value, int at) {
        putInt(out, at, value);
        return at + Integer.BYTES;
    }

    private int int8(long value, int at) {
        putLong(out, at, value);
        return at + Long.BYTES;
    }

    private int text(RowBatch batch, int row, int column, int at) {
        refuseNul(batch, row, column);
        return bytes(batch, row, column, at);
    }

    private int bytes(RowBatch batch, int row, int column, int at) {
        int length = batch.lengthAt(row, column);
        System.arraycopy(batch.heap(), batch.offsetAt(row, column), room(at, length + rowRoom), at, length);
        return at + length;
    }

    private int wideNumeric(RowBatch batch, int row, int column, int at) {
        int from = batch.offsetAt(row, column);
        int length = batch.lengthAt(row, column);
        int end = Numerics.encodeWide(batch.heap(), from, from + length, room(at, length + rowRoom), at);
        if (end < 0) {
            throw Mappings.cannotHold(batch, row, column);
        }
        return end;
    }

    /** As the server does, it takes hyphens between groups of four digits, and braces around the whole. */
    private int uuid(RowBatch batch, int row, int column, int at) {
        byte[] heap = batch.heap();
        int from = batch.offsetAt(row, column);
        int to = from + batch.lengthAt(row, column);
        int braces = to - from > 2 && heap[from] == '{' && heap[to - 1] == '}' ? 1 : 0;
        int digits = 0;
        for (int index = from + braces; index < to - braces; index++) {
            int digit = Character.digit(heap[index], 16);
            if (digit >= 0 && digits < UUID_DIGITS) {
                out[at + digits / 2] = (byte) (out[at + digits / 2] << 4 | digit);
                digits++;
            } else if (heap[index] != '-' || digits % 4 != 0 || digits % UUID_DIGITS == 0) {
                digits = 0;
                break;
            }
        }
        if (digits != UUID_DIGITS) {
            throw new BadValueException(row, column, Values.text(batch, row, column), "is not a uuid.");
        }
        return at + UUID_DIGITS / 2;
    }

    private static int date(RowBatch batch, int row, int column) {
        long days = batch.longAt(row, column);
        if (days >= FIRST_DAY && days <= LAST_DAY) {
            return (int) days - BinaryCopy.EPOCH_DAYS;
        }
        return infinity(batch, row, column) > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }

    private static long time(RowBatch batch, int row, int column) {
        long nanos = batch.longAt(row, column);
        if (nanos < 0 || nanos > NANOS_PER_DAY || nanos % BinaryCopy.NANOS_PER_MICRO != 0) {
            throw Mappings.cannotHold(batch, row, column);
        }
        return nanos / BinaryCopy.NANOS_PER_MICRO;
    }

    private static long timestamp(RowBatch batch, int row, int column) {
        long seconds = batch.longAt(row, column);
        int nanos = batch.nanosAt(row, column);
        if (seconds >= FIRST_DAY * 86_400 && seconds <= LAST_SECOND && nanos % BinaryCopy.NANOS_PER_MICRO == 0) {
            return (seconds - BinaryCopy.EPOCH_SECONDS) * BinaryCopy.MICROS_PER_SECOND
                    + nanos / BinaryCopy.NANOS_PER_MICRO;
        }
        return infinity(batch, row, column) > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    /** The infinities are the only values outside the server's range that it takes. */
    private static long infinity(RowBatch batch, int row, int column) {
        long value = batch.longAt(row, column);
        if (value != Special.INFINITY && value != Special.NEGATIVE_INFINITY) {
            throw Mappings.cannotHold(batch, row, column);
        }
        return value;
    }
}
