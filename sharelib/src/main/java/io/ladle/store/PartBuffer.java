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

/** One part of an upload, kept until the store has confirmed it. */
abstract class PartBuffer implements Closeable {
    private static final int SMALL_BYTES = 8 << 20;
    private static final int SMALL_PARTS = 4000;
    private static final int PARTS_PER_DOUBLING = 200;
    private static final int DOUBLINGS = 7;

    private final int capacity;
    private int size;

    interface Supply {
        /** Parts are numbered from 1. */
        PartBuffer forPart(int number) throws IOException;
    }

    private PartBuffer(int capacity) {
        this.capacity = capacity;
    }

    static PartBuffer forPart(int number) throws IOException {
        int capacity = capacity(number);
        if (capacity > SMALL_BYTES) {
            return new OnDisk(capacity);
        }
        // Most files are smaller than one part.
        return new InMemory(capacity, number == 1 ? 0 : capacity);
    }

    /** S3 takes 10,000 parts. After the first 31 GiB they grow, up to 1 GiB each, which lets a file reach 5 TB. */
    static int capacity(int number) {
        int doublings = (Math.max(0, number - SMALL_PARTS) + PARTS_PER_DOUBLING - 1) / PARTS_PER_DOUBLING;
        return SMALL_BYTES << Math.min(doublings, DOUBLINGS);
    }

    final int size() {
        return size;
    }

    final boolean isFull() {
        return size == capacity;
    }

    /** Returns how many of the bytes had room. */
    final int append(byte[] bytes, int offset, int length) throws IOException {
        int taken = Math.min(length, capacity - size);
        store(bytes, offset, taken);
        size += taken;
        return taken;
    }

    abstract void store(byte[] bytes, int offset, int length) throws IOException;

    /** The stream supports marks, which a store's client needs to sign a request and to repeat it. */
    abstract InputStream open();

    private static final class InMemory extends PartBuffer {
        private byte[] content;

        InMemory(int capacity, int reserved) {
            super(capacity);
            content = new byte[reserved];
        }

        @Override
        void store(byte[] bytes, int offset, int length) {
            if (size() + length > content.length) {
                content = Arrays.copyOf(content, Math.min(super.capacity, 2 * (size() + length)));
            }
            System.arraycopy(bytes, offset, content, size(), length);
        }

        @Override
        InputStream open() {
            return new ByteArrayInputStream(content, 0, size());
        }

        @Override
        public void close() {
            content = new byte[0];
        }
    }

    /** Its file has no name once it is open, so even a killed process leaves none. */
    static final class OnDisk extends PartBuffer {
        private final FileChannel file;

        OnDisk(int capacity) throws IOException {
            super(capacity);
            file = FileChannel.open(
                    Files.createTempFile("ladle-part", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }

        @Override
        void store(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
            while (rest.hasRemaining()) {
                file.write(rest);
            }
        }

        @Override
        InputStream open() {
            return new InputStream() {
                private long position;
                private long mark;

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
            };
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
