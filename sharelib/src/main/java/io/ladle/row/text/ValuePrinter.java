package io.ladle.row.text;

import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.Special;
import io.ladle.row.ValueRules;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;

/** Prints the values of one column as canonical text. One thread uses it at a time. */
public final class ValuePrinter {
    /** The bytes that printing a value of a fixed size may touch, which is a few more than its text takes. */
    public static final int ROOM = 64;

    private static final String HEX_DIGITS = "0123456789abcdef";

    private final Kind kind;
    private final int scale;
    private final ZoneRules zone;
    private final boolean fixedOffset;
    private final int offsetSeconds;
    private final boolean marksRepeatedHour;
    private final StringBuilder floatText = new StringBuilder();

    public ValuePrinter(ColumnType type, ValueRules rules) {
        kind = type.kind();
        scale = type.scale();
        zone = rules.zone().getRules();
        fixedOffset = zone.isFixedOffset();
        offsetSeconds = zone.getOffset(Instant.EPOCH).getTotalSeconds();
        marksRepeatedHour = !rules.allows(Loss.AMBIGUITY);
    }

    /** How many bytes {@link #print} needs for a value that is not NULL. */
    public int room(RowBatch batch, int row, int column) {
        return kind.isBytes()
                ? ROOM + Math.multiplyExact(batch.lengthAt(row, column), kind == Kind.BINARY ? 3 : 1)
                : ROOM;
    }

    /** Prints a value that is not NULL, and returns where its text ends. */
    public int print(RowBatch batch, int row, int column, byte[] out, int at) {
        long value = batch.longAt(row, column);
        return switch (kind) {
            case BOOLEAN -> NumberPrinter.ascii(value == 0 ? "false" : "true", out, at);
            case SMALLINT, INTEGER, BIGINT -> NumberPrinter.integer(value, out, at);
            case FLOAT -> flush(floatText.append((float) Double.longBitsToDouble(value)), out, at);
            case DOUBLE -> flush(floatText.append(Double.longBitsToDouble(value)), out, at);
            case DECIMAL -> NumberPrinter.decimal(value, scale, out, at);
            case WIDE_DECIMAL, TEXT -> copy(batch, row, column, out, at);
            case BINARY -> hex(batch, row, column, out, at);
            case DATE -> TimePrinter.date(value, out, at);
            case TIME -> TimePrinter.time(value, out, at);
            case TIMESTAMP -> TimePrinter.timestamp(value, batch.nanosAt(row, column), out, at);
            case ZONED_TIMESTAMP -> instant(value, batch.nanosAt(row, column), out, at);
        };
    }

    private static int flush(StringBuilder text, byte[] out, int at) {
        int end = NumberPrinter.ascii(text, out, at);
        text.setLength(0);
        return end;
    }

    private static int copy(RowBatch batch, int row, int column, byte[] out, int at) {
        int length = batch.lengthAt(row, column);
        System.arraycopy(batch.heap(), batch.offsetAt(row, column), out, at, length);
        return at + length;
    }

    private static int hex(RowBatch batch, int row, int column, byte[] out, int at) {
        byte[] heap = batch.heap();
        int from = batch.offsetAt(row, column);
        int to = from + batch.lengthAt(row, column);
        int end = at;
        for (int index = from; index < to; index++) {
            out[end] = (byte) HEX_DIGITS.charAt((heap[index] >> 4) & 0xf);
            out[end + 1] = (byte) HEX_DIGITS.charAt(heap[index] & 0xf);
            out[end + 2] = ' ';
            end += 3;
        }
        return Math.max(at, end - 1);
    }

    /** The wall clock of the zone. In the hour that the clock shows twice, only an offset keeps the instant. */
    private int instant(long seconds, int nanos, byte[] out, int at) {
        if (Special.isSpecial(seconds)) {
            return TimePrinter.timestamp(seconds, nanos, out, at);
        }
        if (fixedOffset) {
            return TimePrinter.timestamp(seconds + offsetSeconds, nanos, out, at);
        }
        ZoneOffset offset = zone.getOffset(Instant.ofEpochSecond(seconds));
        long wallClock = seconds + offset.getTotalSeconds();
        if (marksRepeatedHour && zone.getTransition(LocalDateTime.ofEpochSecond(seconds, 0, offset)) != null) {
            return TimePrinter.timestampWithOffset(wallClock, nanos, offset.getId(), out, at);
        }
        return TimePrinter.timestamp(wallClock, nanos, out, at);
    }
}
