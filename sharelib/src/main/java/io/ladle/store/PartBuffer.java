package io.ladle.store;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One part of an upload, kept until the store has confirmed it. It moves to the local disk once the parts of all
 * uploads fill a quarter of the heap, as those of many partitions or of a huge file do.
 */
final class PartBuffer implements Closeable {
    private static final int SMALL_BYTES = 8 << 20;
    private static final int SMALL_PARTS = 4000;
    private static final int PARTS_PER_DOUBLING = 200;
    private static final int DOUBLINGS = 7;
    private static final Semaphore HEAP_BYTES =
            new Semaphore((int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 4));

    private final int capacity;
    private final Semaphore budget;
    private byte[] memory = new byte[0];
    private @Nullable FileChannel file;
    private int size;

    interface Supply {
        /** Parts are numbered from 1. */
        PartBuffer forPart(int number);
    }

    PartBuffer(int capacity, Semaphore budget) {
        this.capacity = capacity;
        this.budget = budget;
    }

    static PartBuffer forPart(int number) {
        PartBuffer part = new PartBuffer(capacity(number), HEAP_BYTES);
        // Most files are smaller than one part. Those that are not would only copy each part as it grew.
        if (number > 1) {
            part.grow(part.capacity);
        }
        return part;
    }

    /** S3 takes 10,000 parts. After the first 31 GiB they grow, up to 1 GiB each, which lets a file reach 5 TB. */
    static int capacity(int number) {
        int doublings = (Math.max(0, number - SMALL_PARTS) + PARTS_PER_DOUBLING - 1) / PARTS_PER_DOUBLING;
        return SMALL_BYTES << Math.min(doublings, DOUBLINGS);
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size == capacity;
    }

    /** Returns how many of the bytes had room. */
    int append(byte[] bytes, int offset, int length) throws IOException {
        int taken = Math.min(length, capacity - size);
        if (file == null && size + taken > memory.length && !grow((int) Math.min(capacity, 2L * (size + taken)))) {
            spill();
        }
        if (file == null) {
            System.arraycopy(bytes, offset, memory, size, taken);
        } else {
            write(file, bytes, offset, taken);
        }
        size += taken;
        return taken;
    }

    /** The stream supports marks, which a store's client needs to sign a request and to repeat it. */
    InputStream open() {
        return file == null ? new ByteArrayInputStream(memory, 0, size) : new SpilledContent(file);
    }

    @Override
    public void close() throws IOException {
        freeMemory();
        if (file != null) {
            file.close();
        }
    }

    private boolean grow(int length) {
        boolean granted = budget.tryAcquire(length - memory.length);
        if (granted) {
            memory = Arrays.copyOf(memory, length);
        }
        return granted;
    }

    /** The file has no name once it is open, so even a killed process leaves none. */
    private void spill() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("ladle-part", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        write(file, memory, 0, size);
        freeMemory();
    }

    private void freeMemory() {
        budget.release(memory.length);
        memory = new byte[0];
    }

    private static void write(FileChannel file, byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
        while (rest.hasRemaining()) {
            file.write(rest);
        }
    }

    private static final class SpilledContent extends InputStream {
        private final FileChannel file;
        private long position;
        private long mark;

        SpilledContent(FileChannel file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = file.read(ByteBuffer.wrap(bytes, offset, length), position);
            position += Math.max(read, 0);
            return read;
        }

        @Override
        public boolean markSupported() {
            return true;
        }

        @Override
        public void mark(int limit) {
            mark = position;
        }

        @Override
        public void reset() {
            position = mark;
        }
    }
}
