package io.ladle.format;

import java.io.Serializable;

/** The records of a file that its format assigns to the bytes from {@code start} up to, but without, {@code end}. */
public record FileRange(long start, long end) implements Serializable {
    public static FileRange whole(DataFile file) {
        return new FileRange(0, file.length());
    }

    public long length() {
        return end - start;
    }
}
