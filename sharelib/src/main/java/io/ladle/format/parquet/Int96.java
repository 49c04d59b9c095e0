package io.ladle.format.parquet;

import static io.ladle.format.typed.StoredTypes.SECONDS_A_DAY;

import io.ladle.format.typed.ByteSink;
import io.ladle.format.typed.TimestampUnit;
import io.ladle.row.text.Words;

/** The timestamp of Impala and Hive: nanoseconds of the day in eight bytes, then the Julian day in four. */
final class Int96 {
    static final int WIDTH = 12;

    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private Int96() {}

    static void write(long seconds, int nanos, ByteSink out) {
        out.littleEndian(Math.floorMod(seconds, SECONDS_A_DAY) * 1_000_000_000 + nanos, Long.BYTES);
        out.littleEndian(Math.floorDiv(seconds, SECONDS_A_DAY) + JULIAN_DAY_OF_1970, Integer.BYTES);
    }

    static long seconds(byte[] bytes, int at) {
        long day = Words.get(bytes, at + Integer.BYTES) >> 32;
        return (day - JULIAN_DAY_OF_1970) * SECONDS_A_DAY + TimestampUnit.NANOS.seconds(Words.get(bytes, at));
    }

    static int nanos(byte[] bytes, int at) {
        return TimestampUnit.NANOS.nanos(Words.get(bytes, at));
    }
}
