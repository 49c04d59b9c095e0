package io.ladle.format.parquet;

import io.ladle.format.typed.ByteSink;
import io.ladle.row.text.Words;

/** Writes Parquet's hybrid of repeated and bit-packed runs, for definition levels and dictionary indexes. */
final class RunEncoder {
    /** The longest bit-packed run whose header is one byte, which is as far as parquet-java's own writer goes. */
    private static final int RUN = 504;

    private RunEncoder() {}

    /** @param width the bits of a value, up to 16 */
    static void encode(char[] values, int count, int width, ByteSink out) {
        int from = 0;
        while (from < count) {
            int end = from + 1;
            while (end < count && values[end] == values[from]) {
                end++;
            }
            if (end - from >= Math.min(RUN / 8, count - from)) {
                repeat(values[from], end - from, width, out);
            } else {
                end = Math.min(count, from + RUN);
                out.varint((long) ((end - from + 7) / 8) << 1 | 1);
                pack(values, from, end, width, (end - from + 7) / 8 * width, out);
            }
            from = end;
        }
    }

    static void repeat(int value, int count, int width, ByteSink out) {
        out.varint((long) count << 1);
        out.littleEndian(value, (width + 7) / 8);
    }

    /** Packs values from the lowest bit up, and fills up with zeros to so many bytes. */
    static void pack(char[] values, int from, int to, int width, int length, ByteSink out) {
        byte[] bytes = out.room(length);
        int at = out.size();
        int end = at + length;
        long word = 0;
        int bits = 0;
        for (int index = from; index < to; index++) {
            long value = values[index];
            word |= value << bits;
            bits += width;
            if (bits >= Long.SIZE) {
                Words.put(bytes, at, word);
                at += Long.BYTES;
                bits -= Long.SIZE;
                word = value >>> (width - bits);
            }
        }
        for (; at < end; at += Long.BYTES) {
            Words.put(bytes, at, word);
            word = 0;
        }
        out.skip(length);
    }
}
