package io.ladle.format.parquet;

import io.ladle.format.typed.UnreadableException;
import io.ladle.row.text.Words;
import java.util.Arrays;

/** Reads what {@link RunEncoder} writes, from any writer. The array must go on for a word past the data. */
final class RunDecoder {
    private final byte[] bytes;
    private final int end;
    private final int width;
    private final long mask;
    private int nextRun;
    private int left;
    private boolean packed;
    private int repeated;
    private long bit;

    RunDecoder(byte[] bytes, int from, int end, int width) {
        this.bytes = bytes;
        this.end = end;
        this.width = width;
        nextRun = from;
        mask = (1L << width) - 1;
    }

    /** Passes over so many values if they are all this one, and says whether it did. */
    boolean skipsRepeats(int value, int count) {
        if (left == 0) {
            startRun();
        }
        if (packed || repeated != value || left < count) {
            return false;
        }
        left -= count;
        return true;
    }

    void read(int[] out, int count) {
        int at = 0;
        while (at < count) {
            if (left == 0) {
                startRun();
            }
            int to = at + Math.min(left, count - at);
            if (packed) {
                unpack(out, at, to);
            } else {
                Arrays.fill(out, at, to, repeated);
            }
            left -= to - at;
            at = to;
        }
    }

    private void unpack(int[] out, int from, int to) {
        long at = bit;
        for (int index = from; index < to; index++, at += width) {
            out[index] = (int) (Words.get(bytes, (int) (at >>> 3)) >>> (at & 7) & mask);
        }
        bit = at;
        if (at > 8L * end) {
            throw endsEarly();
        }
    }

    private void startRun() {
        int header = 0;
        for (int shift = 0, next = -1; next < 0; shift += 7) {
            if (nextRun >= end) {
                throw endsEarly();
            }
            next = bytes[nextRun++];
            header |= (next & 0x7f) << shift;
        }
        packed = (header & 1) == 1;
        if (packed) {
            left = Math.multiplyExact(header >>> 1, 8);
            bit = 8L * nextRun;
            nextRun += (header >>> 1) * width;
        } else {
            left = header >>> 1;
            repeated = (int) (Words.get(bytes, nextRun) & mask);
            nextRun += (width + 7) / 8;
        }
    }

    static UnreadableException endsEarly() {
        return new UnreadableException("a page has fewer values than its header says.");
    }
}
