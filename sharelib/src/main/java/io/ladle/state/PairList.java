package io.ladle.state;

import io.ladle.store.Digests;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.function.LongPredicate;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;

/** Pairs of longs, in any number. All but a short list lie in temporary files that are mapped into memory. */
public final class PairList implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private static final int MOST_ON_HEAP = 1 << 15;
    private static final int BLOCK_BITS = 22;
    private static final int BLOCK = 1 << BLOCK_BITS;

    private static final int PAIRS_PER_WRITE = 4096;
    private static final int PAIR_BYTES = 2 * Long.BYTES;

    /** The first grows until it is as large as the others. */
    private transient LongBuffer[] blocks = {allocate(2)};

    private transient int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public long first(int index) {
        return get(index, 0);
    }

    public long second(int index) {
        return get(index, 1);
    }

    public void add(long first, long second) {
        if (size < BLOCK && 2 * size == blocks[0].capacity()) {
            blocks[0] = allocate(Math.min(4 * size, BLOCK)).put(blocks[0].rewind());
        } else if (size >>> BLOCK_BITS == blocks.length) {
            blocks = ArrayUtils.add(blocks, allocate(BLOCK));
        }
        set(size, first, second);
        size = Math.incrementExact(size);
    }

    public void addAll(PairList other) {
        for (int index = 0; index < other.size; index++) {
            add(other.first(index), other.second(index));
        }
    }

    /** The pairs of two sorted lists, sorted. It may be one of them. */
    public static PairList merge(PairList one, PairList other) {
        if (one.isEmpty() || other.isEmpty()) {
            return one.isEmpty() ? other : one;
        }
        PairList merged = new PairList();
        int next = 0;
        for (int index = 0; index < one.size; index++) {
            for (; next < other.size && other.compare(next, one.first(index), one.second(index)) < 0; next++) {
                merged.add(other.first(next), other.second(next));
            }
            merged.add(one.first(index), one.second(index));
        }
        for (; next < other.size; next++) {
            merged.add(other.first(next), other.second(next));
        }
        return merged;
    }

    /** Sorts by the first of each pair, and then by the second. */
    public PairList sort() {
        int sorted = 1;
        while (sorted < size && compare(sorted - 1, first(sorted), second(sorted)) <= 0) {
            sorted++;
        }
        if (sorted < size) {
            new QuickSort().sort(new Order(), 0, size);
        }
        return this;
    }

    /** In a sorted list, the index of the first pair that is not less than this one. */
    public int lowerBound(long first, long second) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(middle, first, second) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Moves on from an index, past the pairs that start with this value. */
    public int skip(int index, long first) {
        int end = index;
        while (end < size && first(end) == first) {
            end++;
        }
        return end;
    }

    /** In a sorted list, how many pairs start with this value. */
    public int count(long first) {
        int start = lowerBound(first, Long.MIN_VALUE);
        int last = lowerBound(first, Long.MAX_VALUE);
        return skip(last, first) - start;
    }

    /** The pairs whose first value passes a test. */
    public PairList filter(LongPredicate test) {
        PairList kept = new PairList();
        for (int index = 0; index < size; index++) {
            if (test.test(first(index))) {
                kept.add(first(index), second(index));
            }
        }
        return kept;
    }

    /** Of two sorted lists. Each pair of the other takes away one of this. */
    public PairList minus(PairList other) {
        PairList left = new PairList();
        int next = 0;
        for (int index = 0; index < size; index++) {
            while (next < other.size && other.compare(next, first(index), second(index)) < 0) {
                next++;
            }
            if (next < other.size && other.compare(next, first(index), second(index)) == 0) {
                next++;
            } else {
                left.add(first(index), second(index));
            }
        }
        return left;
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(size);
        ByteBuffer bytes = ByteBuffer.allocate(PAIR_BYTES * PAIRS_PER_WRITE);
        for (int index = 0; index < size; index++) {
            bytes.putLong(first(index)).putLong(second(index));
            if (!bytes.hasRemaining() || index == size - 1) {
                out.write(bytes.array(), 0, bytes.position());
                bytes.clear();
            }
        }
    }

    void read(DataInput in) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(PAIR_BYTES * PAIRS_PER_WRITE);
        for (int left = in.readInt(); left > 0; left -= PAIRS_PER_WRITE) {
            bytes.clear().limit(PAIR_BYTES * Math.min(left, PAIRS_PER_WRITE));
            in.readFully(bytes.array(), 0, bytes.limit());
            while (bytes.hasRemaining()) {
                add(bytes.getLong(), bytes.getLong());
            }
        }
    }

    private int compare(int index, long first, long second) {
        int order = Long.compare(first(index), first);
        return order == 0 ? Long.compare(second(index), second) : order;
    }

    private long get(int index, int half) {
        return blocks[index >>> BLOCK_BITS].get(2 * (index & (BLOCK - 1)) + half);
    }

    private void set(int index, long first, long second) {
        int offset = 2 * (index & (BLOCK - 1));
        blocks[index >>> BLOCK_BITS].put(offset, first).put(offset + 1, second);
    }

    /** A mapping outlives its file's name, so nothing is left behind however the process ends. */
    private static LongBuffer allocate(int pairs) {
        if (pairs <= MOST_ON_HEAP) {
            return LongBuffer.allocate(2 * pairs);
        }
        try (FileChannel file = FileChannel.open(
                Paths.get(System.getProperty("java.io.tmpdir"), "ladle-pairs-" + Digests.unique()),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, (long) PAIR_BYTES * pairs)
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Serial
    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        write(out);
    }

    @Serial
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        blocks = new LongBuffer[] {allocate(2)};
        read(in);
    }

    private final class Order implements IndexedSortable {
        @Override
        public int compare(int one, int other) {
            return PairList.this.compare(one, first(other), second(other));
        }

        @Override
        public void swap(int one, int other) {
            long first = first(one);
            long second = second(one);
            set(one, first(other), second(other));
            set(other, first, second);
        }
    }
}
