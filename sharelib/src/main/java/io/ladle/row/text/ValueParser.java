package io.ladle.row.text;

import io.ladle.row.BadValueException;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.ValueRules;
import java.util.HexFormat;
import java.util.Locale;

/**
 * Fills one column from text: the canonical text, and the other spellings that can mean only one thing. One thread
 * uses it at a time.
 */
public final class ValueParser {
    private static final long TRUE = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
    private static final long FALSE = 'f' | 'a' << 8 | 'l' << 16 | 's' << 24 | (long) 'e' << 32;

    private final ColumnType type;
    private final Kind kind;
    private final ValueRules rules;
    private final int longest;
    private final NumberParser numbers;
    private final FloatParser floats;
    private final TimeParser times;

    /** @param type the type of the target, whose limits each value must keep */
    public ValueParser(ColumnType type, ValueRules rules) {
        this.type = type;
        this.rules = rules;
        kind = type.kind();
        longest = type.precision() == ColumnType.UNBOUNDED ? Integer.MAX_VALUE : type.precision();
        numbers = new NumberParser(type, rules);
        floats = new FloatParser(type, rules);
        times = new TimeParser(type, rules);
    }

    /**
     * Sets a column of the batch's open row from the bytes {@code from} up to, but without, {@code to}. A text value is
     * trusted to be UTF-8.
     *
     * @throws BadValueException if the column would round, cut or misread the value, and the rules do not allow that
     */
    public void parse(byte[] in, int from, int to, RowBatch batch, int column) {
        switch (kind) {
            case BOOLEAN -> bool(in, from, to, batch, column);
            case SMALLINT, INTEGER, BIGINT -> numbers.integer(in, from, to, batch, column);
            case FLOAT, DOUBLE -> floats.parse(in, from, to, batch, column);
            case DECIMAL -> numbers.decimal(in, from, to, batch, column);
            case WIDE_DECIMAL -> numbers.wideDecimal(in, from, to, batch, column);
            case TEXT -> text(in, from, to, batch, column);
            case BINARY -> hex(in, from, to, batch, column);
            case DATE -> times.date(in, from, to, batch, column);
            case TIME -> times.time(in, from, to, batch, column);
            case TIMESTAMP, ZONED_TIMESTAMP -> times.timestamp(in, from, to, batch, column);
        }
    }

    /** Sets a binary column from the bytes themselves, rather than from their text. */
    public void setBinary(byte[] in, int from, int to, RowBatch batch, int column) {
        if (to - from > longest) {
            tooLong(Field.of(in, from, to, batch, column, rules));
        }
        batch.setBytes(column, in, from, Math.min(to - from, longest));
    }

    private void text(byte[] in, int from, int to, RowBatch batch, int column) {
        int end = to - from <= longest ? to : endOfWhatFits(in, from, to, batch, column);
        batch.setBytes(column, in, from, end - from);
    }

    /** SQL drops the spaces that overflow a column, and refuses any other character. */
    private int endOfWhatFits(byte[] in, int from, int to, RowBatch batch, int column) {
        int end = from;
        for (int characters = 0; end < to; end++) {
            boolean startsCharacter = (in[end] & 0xc0) != 0x80;
            if (startsCharacter && characters++ == longest) {
                break;
            }
        }
        for (int at = end; at < to; at++) {
            if (in[at] != ' ') {
                tooLong(Field.of(in, from, to, batch, column, rules));
                break;
            }
        }
        return end;
    }

    /** Sqoop's {@code 00 ff} or PostgreSQL's {@code \x00ff}. Bare digits could as well be text or Base64. */
    private void hex(byte[] in, int from, int to, RowBatch batch, int column) {
        boolean prefixed = to - from >= 2 && in[from] == '\\' && in[from + 1] == 'x';
        int start = prefixed ? from + 2 : from;
        int step = prefixed ? 2 : 3;
        int length = (to - start + 1) / step;
        int offset = batch.reserve(length);
        byte[] heap = batch.heap();
        boolean wellFormed = to - start == Math.max(0, length * step - (step - 2));
        for (int index = 0, at = start; index < length && wellFormed; index++, at += step) {
            wellFormed = HexFormat.isHexDigit(in[at])
                    && HexFormat.isHexDigit(in[at + 1])
                    && (prefixed || index == 0 || in[at - 1] == ' ');
            if (wellFormed) {
                heap[offset + index] =
                        (byte) (HexFormat.fromHexDigit(in[at]) << 4 | HexFormat.fromHexDigit(in[at + 1]));
            }
        }
        if (!wellFormed) {
            throw Field.of(in, from, to, batch, column, rules).refusal("is not bytes such as 00 ff or \\x00ff.");
        }
        if (length > longest) {
            tooLong(Field.of(in, from, to, batch, column, rules));
        }
        batch.setSlice(column, offset, Math.min(length, longest));
    }

    private void tooLong(Field field) {
        field.lose(Loss.LENGTH, "is longer than a column of type " + type + " allows.", "cut it");
    }

    private void bool(byte[] in, int from, int to, RowBatch batch, int column) {
        long word = 0;
        for (int at = Math.min(to, from + 8) - 1; at >= from; at--) {
            word = word << 8 | (in[at] & 0xff);
        }
        int length = to - from;
        if (length == 1 ? word == '1' || word == 't' : length == 4 && word == TRUE) {
            batch.setLong(column, 1);
        } else if (length == 1 ? word == '0' || word == 'f' : length == 5 && word == FALSE) {
            batch.setLong(column, 0);
        } else {
            batch.setLong(column, anyBool(Field.of(in, from, to, batch, column, rules)));
        }
    }

    private static long anyBool(Field field) {
        return switch (field.text().strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> 1;
            case "false", "f", "no", "n", "off", "0" -> 0;
            default -> throw field.refusal("is neither true nor false.");
        };
    }
}
