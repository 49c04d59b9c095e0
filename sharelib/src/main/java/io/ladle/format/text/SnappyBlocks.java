package io.ladle.format.text;

import io.ladle.row.RowBatch;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.xerial.snappy.Snappy;

/**
 * Hadoop's framing of Snappy: each block is its plain size, then chunks that each start with their compressed size.
 * Hadoop's own reader takes a file that was cut short for a whole one, so it is not used.
 */
final class SnappyBlocks {
    /** With Snappy's overhead this fits the 256 KiB that Hadoop's reader has for a chunk. */
    private static final int BLOCK_BYTES = 128 * 1024;

    private SnappyBlocks() {}

    static final class Output extends OutputStream {
        private final DataOutputStream out;
        private final byte[] compressed = new byte[Snappy.maxCompressedLength(BLOCK_BYTES)];

        Output(OutputStream out) {
            this.out = new DataOutputStream(out);
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; done += BLOCK_BYTES) {
                int plain = Math.min(BLOCK_BYTES, length - done);
                int size = Snappy.compress(bytes, offset + done, plain, compressed, 0);
                out.writeInt(plain);
                out.writeInt(size);
                out.write(compressed, 0, size);
            }
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }

    static final class Input extends InputStream {
        private final DataInputStream in;
        private byte[] chunk = {};
        private int served;
        private int leftInBlock;

        /** @param in supports {@link InputStream#mark} */
        Input(InputStream in) {
            this.in = new DataInputStream(in);
        }

        @Override
        public int read() throws IOException {
            return fill() ? chunk[served++] & 0xff : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (!fill()) {
                return -1;
            }
            int count = Math.min(length, chunk.length - served);
            System.arraycopy(chunk, served, bytes, offset, count);
            served += count;
            return count;
        }

        private boolean fill() throws IOException {
            while (served == chunk.length) {
                if (leftInBlock > 0) {
                    readChunk();
                    continue;
                }
                in.mark(1);
                if (in.read() < 0) {
                    return false;
                }
                in.reset();
                leftInBlock = checked(in.readInt(), Integer.MAX_VALUE);
            }
            return true;
        }

        private void readChunk() throws IOException {
            byte[] compressed = new byte[checked(in.readInt(), RowBatch.MAX_ROW_BYTES)];
            in.readFully(compressed);
            leftInBlock -=
                    checked(Snappy.uncompressedLength(compressed), Math.min(leftInBlock, RowBatch.MAX_ROW_BYTES));
            chunk = Snappy.uncompress(compressed);
            served = 0;
        }

        private static int checked(int size, int largest) throws IOException {
            if (size < 0 || size > largest) {
                throw new IOException("These are not the blocks of Hadoop's Snappy codec.");
            }
            return size;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
