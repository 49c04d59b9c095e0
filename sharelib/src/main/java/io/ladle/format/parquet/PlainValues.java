package io.ladle.format.parquet;

import io.ladle.row.text.Words;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Reads plainly encoded values as longs: a number, the bits of a double, or the offset and length of some bytes. The
 * array must go on for a word past the data.
 */
final class PlainValues {
    private final Type type;
    private final int width;
    private final byte[] bytes;
    private final int end;
    private int at;
    private int bit;

    PlainValues(SchemaElement element, byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.end = end;
        type = element.getType();
        width = width(element);
        at = from;
    }

    /** The bytes of each value; zero for booleans and for values of any length. */
    static int width(SchemaElement element) {
        return switch (element.getType()) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Int96.WIDTH;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
    }

    byte[] bytes() {
        return bytes;
    }

    void read(long[] out, int count) {
        switch (type) {
            case BOOLEAN -> {
                for (int index = 0; index < count; index++, bit++) {
                    out[index] = bytes[at + (bit >>> 3)] >> (bit & 7) & 1;
                }
            }
            case INT32, FLOAT -> {
                for (int index = 0; index < count; index++) {
                    int word = (int) Words.get(bytes, at + index * Integer.BYTES);
                    out[index] = type == Type.FLOAT ? Double.doubleToRawLongBits(Float.intBitsToFloat(word)) : word;
                }
            }
            case INT64, DOUBLE -> {
                for (int index = 0; index < count; index++) {
                    out[index] = Words.get(bytes, at + index * Long.BYTES);
                }
            }
            case INT96, FIXED_LEN_BYTE_ARRAY -> {
                for (int index = 0; index < count; index++) {
                    out[index] = (at + (long) index * width) << 32 | width;
                }
            }
            case BYTE_ARRAY -> readPrefixed(out, count);
        }
        at += count * width;
        if (at + (bit + 7) / 8 > end) {
            throw RunDecoder.endsEarly();
        }
    }

    private void readPrefixed(long[] out, int count) {
        for (int index = 0; index < count; index++) {
            int length = (int) Words.get(bytes, at) & Integer.MAX_VALUE;
            out[index] = (long) (at + Integer.BYTES) << 32 | length;
            at += Integer.BYTES + length;
        }
    }
}
