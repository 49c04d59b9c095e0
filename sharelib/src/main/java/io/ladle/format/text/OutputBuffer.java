package io.ladle.format.text;

import java.io.IOException;
import java.io.OutputStream;

/** The bytes on their way to a file. Writers fill the array themselves and keep count of where they are. */
final class OutputBuffer {
    private static final int BYTES = 256 * 1024;

    private final OutputStream out;
    private final int rowRoom;
    private byte[] bytes;
    private long flushed;

    /** @param rowRoom what one row takes at most, leaving aside the values that have no fixed size */
    OutputBuffer(OutputStream out, int rowRoom) {
        this.out = out;
        this.rowRoom = rowRoom;
        bytes = new byte[BYTES + rowRoom];
    }

    byte[] bytes() {
        return bytes;
    }

    /** Up to here a value may reach, and leave room for the rest of its row. */
    int limit() {
        return bytes.length - rowRoom;
    }

    boolean isStartOfFile(int at) {
        return at == 0 && flushed == 0;
    }

    /** Makes room for so many bytes within the {@link #limit}, and returns where they go. It may replace the array. */
    int reserve(int at, int length) throws IOException {
        if (length <= limit() - at) {
            return at;
        }
        flush(at);
        if (length > limit()) {
            bytes = new byte[Math.addExact(length, rowRoom)];
        }
        return 0;
    }

    void flush(int length) throws IOException {
        out.write(bytes, 0, length);
        flushed += length;
    }
}
