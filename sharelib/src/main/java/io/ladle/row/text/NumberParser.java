package io.ladle.row.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.Special;
import io.ladle.row.ValueRules;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;

/** Parses whole and decimal numbers: plain ones in place, and every other spelling through {@link BigDecimal}. */
final class NumberParser {
    /** The digits on either side of the point in PostgreSQL, whose numbers are the widest. */
    private static final int MOST_DIGITS = 131_072;

    private static final int DIGITS_IN_A_LONG = 18;
    private static final long NOT_PLAIN = Long.MIN_VALUE;

    private final ColumnType type;
    private final ValueRules rules;
    private final int scale;
    private final long largest;

    NumberParser(ColumnType type, ValueRules rules) {
        this.type = type;
        this.rules = rules;
        scale = type.kind().isDecimal() ? type.scale() : 0;
        largest = switch (type.kind()) {
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            case DECIMAL -> NumberPrinter.powerOfTen(type.precision()) - 1;
            default -> Long.MAX_VALUE;
        };
    }

    void integer(byte[] in, int from, int to, RowBatch batch, int column) {
        int length = to - from;
        long value =
                length > 0 && length <= 8 && from + 8 <= in.length ? Words.number(Words.get(in, from), length) : -1;
        if (value >= 0 && value <= largest) {
            batch.setLong(column, value);
        } else {
            longer(in, from, to, batch, column);
        }
    }

    void decimal(byte[] in, int from, int to, RowBatch batch, int column) {
        int digits = to - from - 1;
        int whole = digits - scale;
        long value = -1;
        if (whole > 0 && digits <= 8 && from + 9 <= in.length && in[from + whole] == '.' && scale > 0) {
            long beforePoint = (1L << (8 * whole)) - 1;
            value = Words.number(
                    (Words.get(in, from) & beforePoint) | (Words.get(in, from + 1) & ~beforePoint), digits);
        }
        if (value >= 0 && value <= largest) {
            batch.setLong(column, value);
        } else {
            longer(in, from, to, batch, column);
        }
    }

    void wideDecimal(byte[] in, int from, int to, RowBatch batch, int column) {
        int start = from < to && in[from] == '-' ? from + 1 : from;
        int point = endOfDigits(in, start, to);
        int decimals = point < to && in[point] == '.' ? endOfDigits(in, point + 1, to) - point - 1 : 0;
        int whole = point - start;
        boolean canonical = whole > 0
                && (decimals == 0 ? point : point + 1 + decimals) == to
                && (in[start] != '0' || (whole == 1 && (start == from || in[to - 1] != '0')))
                && (scale < 0 ? to - from < MOST_DIGITS : decimals <= scale && whole <= type.precision() - scale);
        if (!canonical) {
            any(Field.of(in, from, to, batch, column, rules));
        } else if (decimals >= scale) {
            batch.setBytes(column, in, from, to - from);
        } else {
            int length = point - from + 1 + scale;
            int at = batch.reserve(length);
            Arrays.fill(batch.heap(), at, at + length, (byte) '0');
            System.arraycopy(in, from, batch.heap(), at, to - from);
            batch.heap()[at + point - from] = '.';
            batch.setSlice(column, at, length);
        }
    }

    private static int endOfDigits(byte[] in, int from, int to) {
        int at = from;
        while (at < to && in[at] >= '0' && in[at] <= '9') {
            at++;
        }
        return at;
    }

    private void longer(byte[] in, int from, int to, RowBatch batch, int column) {
        long value = plain(in, from, to);
        if (value != NOT_PLAIN && Math.abs(value) <= largest) {
            batch.setLong(column, value);
        } else {
            any(Field.of(in, from, to, batch, column, rules));
        }
    }

    /** The unscaled value of a sign, digits and a point, if it is sure to fit a long and needs no rounding. */
    private long plain(byte[] in, int from, int to) {
        int start = from < to && in[from] == '-' ? from + 1 : from;
        long value = 0;
        int point = to;
        for (int at = start; at < to; at++) {
            int digit = in[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (in[at] == '.' && point == to) {
                point = at;
            } else {
                return NOT_PLAIN;
            }
        }
        int decimals = Math.max(0, to - point - 1);
        int digits = point - start + scale;
        boolean fits = digits <= DIGITS_IN_A_LONG || (digits == DIGITS_IN_A_LONG + 1 && scale == 0 && value >= 0);
        if (point == start || decimals > scale || !fits) {
            return NOT_PLAIN;
        }
        return (start == from ? value : -value) * NumberPrinter.powerOfTen(scale - decimals);
    }

    private void any(Field field) {
        String text = field.text().strip();
        switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> notFinite("NaN", field);
            case "infinity", "+infinity", "inf" -> notFinite("Infinity", field);
            case "-infinity", "-inf" -> notFinite("-Infinity", field);
            // Sqoop writes MySQL's tinyint(1) and bit(1) this way.
            case "true" -> finite(BigDecimal.ONE, field);
            case "false" -> finite(BigDecimal.ZERO, field);
            default -> finite(read(text, field), field);
        }
    }

    private static BigDecimal read(String text, Field field) {
        if (text.length() > 2 * MOST_DIGITS) {
            throw field.refusal("is too long to be a number.");
        }
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw field.refusal("is not a number.");
        }
    }

    private void notFinite(String spelling, Field field) {
        if (type.kind() == Kind.WIDE_DECIMAL) {
            field.batch().setBytes(field.column(), spelling.getBytes(US_ASCII));
        } else if (type.kind() == Kind.DECIMAL && spelling.equals("NaN")) {
            field.batch().setLong(field.column(), Special.NOT_A_NUMBER);
        } else {
            outOfRange(field);
        }
    }

    private void finite(BigDecimal exact, Field field) {
        // An exponent can ask for more digits than there is memory.
        if (Math.abs((long) exact.scale()) > MOST_DIGITS) {
            outOfRange(field);
            return;
        }
        BigDecimal number = scale < 0 ? exact : exact.setScale(scale, RoundingMode.HALF_UP);
        if (!fits(number)) {
            outOfRange(field);
            return;
        }
        if (number.compareTo(exact) != 0) {
            field.lose(Loss.ROUNDING, "has more decimals than a column of type " + type + " keeps.", "round it");
        }
        if (type.kind() == Kind.WIDE_DECIMAL) {
            field.batch().setBytes(field.column(), number.toPlainString().getBytes(US_ASCII));
        } else {
            field.batch().setLong(field.column(), number.unscaledValue().longValue());
        }
    }

    private boolean fits(BigDecimal number) {
        if (type.kind().isInteger()) {
            return number.unscaledValue().bitLength() <= Long.bitCount(largest);
        }
        return type.precision() == ColumnType.UNBOUNDED || number.precision() <= type.precision();
    }

    private void outOfRange(Field field) {
        field.outOfRange("does not fit a column of type " + type + ".");
    }
}
