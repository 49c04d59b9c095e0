package io.ladle.database.postgresql;

import static io.ladle.database.postgresql.BinaryCopy.longAt;
import static io.ladle.database.postgresql.BinaryCopy.putLong;
import static io.ladle.database.postgresql.BinaryCopy.putShort;
import static io.ladle.database.postgresql.BinaryCopy.shortAt;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.Special;
import java.util.stream.LongStream;

/**
 * The binary form of numeric: four shorts (the count of groups, the first group's power of 10,000, the sign, the scale)
 * and then a short for each group of four decimal digits.
 */
final class Numerics {
    /** The most bytes that an unscaled long takes. */
    static final int ROOM = 8 + 2 * 6;

    private static final int HEAD = 8;
    private static final int BASE = 10_000;
    private static final int NEGATIVE = 0x4000;
    private static final int NOT_A_NUMBER = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;
    private static final int LARGEST_SCALE = 0x3fff;
    private static final long[] TENS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private Numerics() {}

    /** The unscaled value, for a column of at most 18 digits. */
    static long decode(byte[] in, int at, int scale) {
        long head = longAt(in, at);
        int groups = (int) (head >>> 48);
        int sign = (char) (head >>> 16);
        if (groups == 0) {
            return sign == NOT_A_NUMBER ? Special.NOT_A_NUMBER : 0;
        }
        int last = at + HEAD + 2 * (groups - 1);
        long value = 0;
        for (int group = at + HEAD; group < last; group += 2) {
            value = value * BASE + shortAt(in, group);
        }
        int zeros = ((short) (head >>> 32) - groups + 1) * 4 + scale;
        if ((char) head > scale) {
            throw new FailureException("A numeric column has changed its scale since the import was planned.");
        }
        // The last group can reach past the scale, and taking it whole could overflow.
        value = zeros >= 0
                ? (value * BASE + shortAt(in, last)) * TENS[zeros]
                : value * TENS[4 + zeros] + shortAt(in, last) / (int) TENS[-zeros];
        return sign == NEGATIVE ? -value : value;
    }

    /** Sets a column of the open row to the value's plain text. */
    static void decodeWide(byte[] in, int at, RowBatch batch, int column) {
        int groups = (char) shortAt(in, at);
        int weight = shortAt(in, at + 2);
        int sign = (char) shortAt(in, at + 4);
        int scale = shortAt(in, at + 6);
        if (sign > NEGATIVE) {
            String word = sign == NOT_A_NUMBER ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity";
            batch.setBytes(column, word.getBytes(US_ASCII));
            return;
        }
        int whole = groups == 0 || weight < 0 ? 1 : 4 * weight + digitsIn(shortAt(in, at + HEAD));
        int length = (sign == NEGATIVE ? 1 : 0) + whole + (scale > 0 ? 1 + scale : 0);
        int start = batch.reserve(length);
        byte[] out = batch.heap();
        int end = start;
        if (sign == NEGATIVE) {
            out[end++] = '-';
        }
        for (int power = whole - 1; power >= -scale; power--) {
            if (power == -1) {
                out[end++] = '.';
            }
            int group = weight - (power >> 2);
            int digits = group >= 0 && group < groups ? shortAt(in, at + HEAD + 2 * group) : 0;
            out[end++] = (byte) ('0' + digits / (int) TENS[power & 3] % 10);
        }
        batch.setSlice(column, start, length);
    }

    /** Writes an unscaled value, and returns where it ends. The server drops groups of zeros at either end. */
    static int encode(long unscaled, int scale, byte[] out, int at) {
        if (unscaled == Special.NOT_A_NUMBER) {
            return head(0, 0, NOT_A_NUMBER, 0, out, at);
        }
        int padding = -scale & 3;
        long magnitude = Math.abs(unscaled);
        long rest = magnitude / TENS[4 - padding];
        int lastGroup = (int) ((magnitude - rest * TENS[4 - padding]) * TENS[padding]);
        int groups = 1;
        while (groups < 5 && rest >= TENS[4 * (groups - 1)]) {
            groups++;
        }
        groups += rest >= TENS[16] ? 1 : 0;
        int first = head(groups, groups - 1 - (scale + padding) / 4, unscaled < 0 ? NEGATIVE : 0, scale, out, at);
        int last = first + 2 * (groups - 1);
        putShort(out, last, lastGroup);
        for (int group = last - 2; group >= first; group -= 2) {
            putShort(out, group, (int) (rest % BASE));
            rest /= BASE;
        }
        return last + 2;
    }

    /**
     * Writes a value that is in plain text, in no more bytes than the text and {@link #ROOM}.
     *
     * @return where it ends, or -1 if it has more digits than the server holds
     */
    static int encodeWide(byte[] text, int from, int to, byte[] out, int at) {
        boolean negative = text[from] == '-';
        int first = negative ? from + 1 : from;
        if (text[first] > '9') {
            return head(0, 0, text[first] == 'N' ? NOT_A_NUMBER : negative ? NEGATIVE_INFINITY : INFINITY, 0, out, at);
        }
        int point = first;
        while (point < to && text[point] != '.') {
            point++;
        }
        int scale = Math.max(0, to - point - 1);
        int wholeGroups = (point - first + 3) / 4;
        if (scale > LARGEST_SCALE || wholeGroups - 1 > Short.MAX_VALUE) {
            return -1;
        }
        int end = head(wholeGroups + (scale + 3) / 4, wholeGroups - 1, negative ? NEGATIVE : 0, scale, out, at);
        for (int start = point - 4 * wholeGroups; start < point; start += 4, end += 2) {
            putShort(out, end, group(text, start, first, point));
        }
        for (int start = point + 1; start < to; start += 4, end += 2) {
            putShort(out, end, group(text, start, start, to));
        }
        return end;
    }

    /** Four digits, with zeros for those outside the bounds. */
    private static int group(byte[] text, int start, int from, int to) {
        int group = 0;
        for (int index = start; index < start + 4; index++) {
            group = group * 10 + (index >= from && index < to ? text[index] - '0' : 0);
        }
        return group;
    }

    private static int head(int groups, int weight, int sign, int scale, byte[] out, int at) {
        putLong(out, at, (long) groups << 48 | (long) (char) weight << 32 | (long) sign << 16 | scale);
        return at + HEAD;
    }

    private static int digitsIn(int group) {
        return group >= 1000 ? 4 : group >= 100 ? 3 : group >= 10 ? 2 : 1;
    }
}
