package io.ladle.format.parquet;

import io.ladle.format.typed.ByteSink;
import java.util.Arrays;

/**
 * The distinct values of a column chunk, in their plain encoding, each under a 64-bit key. A key is the value itself
 * where that fits, and else a hash, whose entry the caller must compare.
 */
final class Dictionary {
    static final int NOT_FOUND = -1;

    /** Leaves room for one more batch below the 65,535 that an index can be. */
    private static final int MOST_ENTRIES = 40_000;

    private static final int MOST_BYTES = 1 << 20;
    private static final long SCATTER = 0x9e3779b97f4a7c15L;

    private final ByteSink entries = new ByteSink();
    private long[] keys = new long[16];
    private int[] ends = new int[keys.length];
    /** One more than the index of an entry, or zero. At most a quarter are in use, which keeps probes short. */
    private char[] slots = new char[4 * keys.length];

    private int shift = Long.numberOfLeadingZeros(slots.length - 1);
    private int size;

    int find(long key) {
        for (int slot = (int) ((key * SCATTER) >>> shift); ; slot = (slot + 1) & (slots.length - 1)) {
            int index = slots[slot] - 1;
            if (index == NOT_FOUND || keys[index] == key) {
                return index;
            }
        }
    }

    /** Where the caller appends a new value, before it calls {@link #add}. */
    ByteSink entries() {
        return entries;
    }

    int add(long key) {
        if (size == keys.length) {
            grow();
        }
        keys[size] = key;
        ends[size] = entries.size();
        place(size);
        return size++;
    }

    int start(int index) {
        return index == 0 ? 0 : ends[index - 1];
    }

    int end(int index) {
        return ends[index];
    }

    int size() {
        return size;
    }

    int indexWidth() {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, size - 1)));
    }

    boolean isFull() {
        return size > MOST_ENTRIES || entries.size() > MOST_BYTES;
    }

    long memory() {
        return entries.array().length + 20L * keys.length;
    }

    private void place(int index) {
        int slot = (int) ((keys[index] * SCATTER) >>> shift);
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = (char) (index + 1);
    }

    private void grow() {
        keys = Arrays.copyOf(keys, 2 * size);
        ends = Arrays.copyOf(ends, keys.length);
        slots = new char[4 * keys.length];
        shift--;
        for (int index = 0; index < size; index++) {
            place(index);
        }
    }
}
