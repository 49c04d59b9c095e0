package io.ladle.transfer.dataset;

import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;

/**
 * A range's share of its file's CRC-32C, taken from the bytes that a reader fetches anyway, in whatever order. A CRC is
 * linear, so the shares of ranges that cover a file give its checksum when they are XORed, even across machines.
 */
public final class RangeChecksum {
    private static final int CASTAGNOLI = 0x82F63B78;
    private static final int BUFFER_BYTES = 256 * 1024;

    /** The factor that moves a CRC past 2^i bytes. A polynomial's constant term is its highest bit. */
    private static final int[] PAST_BYTES = IntStream.iterate(1 << 23, factor -> multiply(factor, factor))
            .limit(Long.SIZE)
            .toArray();

    private final DataFile file;
    private final CRC32C crc = new CRC32C();

    /** The stretches that nobody has read yet, from their start to their end. */
    private final TreeMap<Long, Long> unread = new TreeMap<>();

    private int share;

    public RangeChecksum(DataFile file, FileRange range) {
        this.file = file;
        if (range.length() > 0) {
            unread.put(range.start(), range.end());
        }
    }

    /** The same file, whose streams feed this checksum. */
    public DataFile watched() {
        return file.through(in -> new FSDataInputStream(new Watched(in)));
    }

    /** Reads what the reader has passed over, and returns the share. */
    public int finish() throws IOException {
        if (!unread.isEmpty()) {
            try (FSDataInputStream in = watched().open()) {
                byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, file.length())];
                while (!unread.isEmpty()) {
                    Map.Entry<Long, Long> gap = unread.firstEntry();
                    in.seek(gap.getKey());
                    in.readFully(buffer, 0, (int) Math.min(buffer.length, gap.getValue() - gap.getKey()));
                }
            }
        }
        return share;
    }

    private void saw(long position, byte[] bytes, int offset, int length) {
        long end = position + length;
        for (Map.Entry<Long, Long> gap = unread.lowerEntry(end);
                length > 0 && gap != null && gap.getValue() > position;
                gap = unread.lowerEntry(gap.getKey())) {
            long from = Math.max(position, gap.getKey());
            long to = Math.min(end, gap.getValue());
            unread.remove(gap.getKey());
            if (gap.getKey() < from) {
                unread.put(gap.getKey(), from);
            }
            if (to < gap.getValue()) {
                unread.put(to, gap.getValue());
            }
            crc.reset();
            crc.update(bytes, offset + (int) (from - position), (int) (to - from));
            share ^= movePast((int) crc.getValue(), file.length() - to);
        }
    }

    private static int movePast(int checksum, long bytes) {
        int moved = checksum;
        for (long bits = bytes; bits != 0; bits &= bits - 1) {
            moved = multiply(moved, PAST_BYTES[Long.numberOfTrailingZeros(bits)]);
        }
        return moved;
    }

    /** The product of two polynomials, modulo Castagnoli's. */
    private static int multiply(int one, int other) {
        int product = 0;
        int shifted = other;
        for (int terms = one; terms != 0; terms <<= 1) {
            product ^= shifted & (terms >> 31);
            shifted = (shifted >>> 1) ^ (CASTAGNOLI & -(shifted & 1));
        }
        return product;
    }

    private final class Watched extends FSInputStream {
        private final FSDataInputStream in;

        Watched(FSDataInputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            return in.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            long position = in.getPos();
            int count = in.read(bytes, offset, length);
            saw(position, bytes, offset, count);
            return count;
        }

        @Override
        public int read(long position, byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(position, bytes, offset, length);
            saw(position, bytes, offset, count);
            return count;
        }

        @Override
        public void seek(long position) throws IOException {
            in.seek(position);
        }

        @Override
        public long getPos() throws IOException {
            return in.getPos();
        }

        @Override
        public boolean seekToNewSource(long position) throws IOException {
            return in.seekToNewSource(position);
        }

        @Override
        public int available() throws IOException {
            return in.available();
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
