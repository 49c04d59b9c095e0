package io.ladle.row.text;

import com.fasterxml.jackson.core.io.NumberInput;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.ValueRules;
import java.math.BigDecimal;
import java.util.Locale;

/**
 * Parses floating-point numbers. Few decimal fractions are exact in binary, so a value counts as rounded only when the
 * nearest float differs from it in a digit that the text spells out.
 */
final class FloatParser {
    /** The exact expansion of the smallest double has 1,074 decimals. */
    private static final int LONGEST = 1100;

    private static final int DIGITS_OF_ANY_FLOAT = 6;
    private static final int DIGITS_OF_ANY_DOUBLE = 15;
    private static final int DIGITS_THAT_NAME_A_DOUBLE = 17;

    private final ColumnType type;
    private final ValueRules rules;
    private final char[] characters = new char[LONGEST];
    private int significantDigits;

    FloatParser(ColumnType type, ValueRules rules) {
        this.type = type;
        this.rules = rules;
    }

    void parse(byte[] in, int from, int to, RowBatch batch, int column) {
        int length = to - from;
        if (length > LONGEST || !copy(in, from, length)) {
            word(Field.of(in, from, to, batch, column, rules));
            return;
        }
        double value;
        boolean faithful;
        try {
            value = NumberInput.parseDouble(characters, 0, length, true);
            if (type.kind() == Kind.FLOAT) {
                double wide = value;
                value = NumberInput.parseFloat(characters, 0, length, true);
                faithful = isFaithfulFloat(wide, value);
            } else {
                faithful = isFaithfulDouble(value, length);
            }
        } catch (NumberFormatException e) {
            throw Field.of(in, from, to, batch, column, rules).refusal("is not a number.");
        }
        batch.setDouble(column, value);
        if (Double.isInfinite(value) || (significantDigits > 0 && !faithful)) {
            check(value, Field.of(in, from, to, batch, column, rules));
        }
    }

    /** Copies the text and counts its digits, unless it holds a character that no plain or scientific number does. */
    private boolean copy(byte[] in, int from, int length) {
        int digits = 0;
        boolean inExponent = false;
        significantDigits = 0;
        for (int index = 0; index < length; index++) {
            char character = (char) in[from + index];
            characters[index] = character;
            if (character == 'e' || character == 'E') {
                inExponent = true;
            } else if (character < '0' || character > '9') {
                if (character != '.' && character != '-' && character != '+' && character != ' ') {
                    return false;
                }
            } else if (!inExponent && character != '0') {
                significantDigits = ++digits;
            } else if (digits > 0) {
                digits++;
            }
        }
        return true;
    }

    private boolean isFaithfulFloat(double wide, double narrow) {
        if (Math.abs(narrow) < Float.MIN_NORMAL) {
            return false;
        }
        if (significantDigits <= DIGITS_OF_ANY_FLOAT) {
            return true;
        }
        double lastDigit = Math.pow(10, Math.floor(Math.log10(Math.abs(wide))) + 1 - significantDigits);
        return Math.abs(wide - narrow) <= lastDigit / 2 && significantDigits <= DIGITS_THAT_NAME_A_DOUBLE;
    }

    private boolean isFaithfulDouble(double value, int length) {
        double magnitude = Math.abs(value);
        if (magnitude < Double.MIN_NORMAL || significantDigits > DIGITS_THAT_NAME_A_DOUBLE) {
            return false;
        }
        // A long whole number, such as an id, is the case that matters; with an exponent it is a printed double.
        return significantDigits <= DIGITS_OF_ANY_DOUBLE || magnitude < 0x1p53 || length > significantDigits + 3;
    }

    private void check(double value, Field field) {
        if (Double.isInfinite(value)) {
            field.outOfRange("does not fit a column of type " + type + ".");
        } else if (value == 0 || differs(value, new BigDecimal(field.text().strip()).stripTrailingZeros())) {
            field.lose(Loss.ROUNDING, "has more digits than a column of type " + type + " keeps.", "round it");
        }
    }

    private boolean differs(double value, BigDecimal written) {
        String printed = type.kind() == Kind.FLOAT ? Float.toString((float) value) : Double.toString(value);
        return written.compareTo(new BigDecimal(printed)) != 0
                && written.subtract(new BigDecimal(value)).abs().compareTo(written.ulp()) >= 0;
    }

    private static void word(Field field) {
        double value =
                switch (field.text().strip().toLowerCase(Locale.ROOT)) {
                    case "nan" -> Double.NaN;
                    case "infinity", "+infinity", "inf" -> Double.POSITIVE_INFINITY;
                    case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
                    default -> throw field.refusal("is not a number.");
                };
        field.batch().setDouble(field.column(), value);
    }
}
