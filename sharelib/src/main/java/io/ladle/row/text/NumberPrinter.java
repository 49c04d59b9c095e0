package io.ladle.row.text;

import io.ladle.row.Special;

/**
 * Prints whole and decimal numbers. Each method returns where its text ends, and may use up to
 * {@link ValuePrinter#ROOM} bytes from where it starts.
 */
public final class NumberPrinter {
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long[] POWERS_OF_TEN = new long[19];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int exponent = 1; exponent < POWERS_OF_TEN.length; exponent++) {
            POWERS_OF_TEN[exponent] = POWERS_OF_TEN[exponent - 1] * 10;
        }
    }

    private NumberPrinter() {}

    public static int integer(long value, byte[] out, int at) {
        return value >= 0 && value < EIGHT_DIGITS ? small(value, out, at) : large(value, out, at);
    }

    /** Plain notation with every digit of the scale, as in {@code 1.50}. */
    public static int decimal(long unscaled, int scale, byte[] out, int at) {
        if (unscaled < 0 || unscaled >= EIGHT_DIGITS || scale == 0 || scale > 7) {
            return anyDecimal(unscaled, scale, out, at);
        }
        long digits = Words.digits(unscaled);
        int zeros = Words.first(digits | 1L << (56 - 8 * scale));
        long text = digits | Words.ZERO_DIGITS;
        Words.put(out, at, text >>> (8 * zeros));
        int point = at + 8 - scale - zeros;
        Words.put(out, point, text >>> (64 - 8 * scale) << 8 | '.');
        return point + 1 + scale;
    }

    /** Copies text that is known to be ASCII. */
    public static int ascii(CharSequence text, byte[] out, int at) {
        int length = text.length();
        for (int index = 0; index < length; index++) {
            out[at + index] = (byte) text.charAt(index);
        }
        return at + length;
    }

    /** Exactly so many digits of a number that has no more. */
    static int padded(long value, int width, byte[] out, int at) {
        if (width > 8) {
            return padded(value % EIGHT_DIGITS, 8, out, padded(value / EIGHT_DIGITS, width - 8, out, at));
        }
        Words.put(out, at, (Words.digits(value) | Words.ZERO_DIGITS) >>> (64 - 8 * width));
        return at + width;
    }

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    private static int small(long value, byte[] out, int at) {
        long digits = Words.digits(value);
        int zeros = Words.first(digits | 1L << 56);
        Words.put(out, at, (digits | Words.ZERO_DIGITS) >>> (8 * zeros));
        return at + 8 - zeros;
    }

    private static int large(long value, byte[] out, int at) {
        if (value == Long.MIN_VALUE) {
            return ascii(Long.toString(value), out, at);
        }
        if (value < 0) {
            out[at] = '-';
            return integer(-value, out, at + 1);
        }
        return padded(value % EIGHT_DIGITS, 8, out, integer(value / EIGHT_DIGITS, out, at));
    }

    private static int anyDecimal(long unscaled, int scale, byte[] out, int at) {
        if (unscaled == Special.NOT_A_NUMBER) {
            return ascii("NaN", out, at);
        }
        if (scale == 0) {
            return integer(unscaled, out, at);
        }
        out[at] = '-';
        long magnitude = Math.abs(unscaled);
        int point = integer(magnitude / POWERS_OF_TEN[scale], out, unscaled < 0 ? at + 1 : at);
        out[point] = '.';
        return padded(magnitude % POWERS_OF_TEN[scale], scale, out, point + 1);
    }
}
