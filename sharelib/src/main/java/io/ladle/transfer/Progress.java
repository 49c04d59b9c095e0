package io.ladle.transfer;

import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;

/** How far a transfer has come. Tasks add to it from their threads, and a display reads it from its own. */
public final class Progress {
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private volatile long expectedRows;
    private volatile long expectedBytes;

    /** An import knows roughly how many rows are coming. */
    public void expectRows(long count) {
        expectedRows = count;
    }

    /** An export knows how many bytes it will read. */
    public void expectBytes(long count) {
        expectedBytes = count;
    }

    public void add(long moreRows, long moreBytes) {
        rows.addAndGet(moreRows);
        bytes.addAndGet(moreBytes);
    }

    public void set(long totalRows, long totalBytes) {
        rows.set(totalRows);
        bytes.set(totalBytes);
    }

    public long rows() {
        return rows.get();
    }

    public long bytes() {
        return bytes.get();
    }

    /** From 0 to 1; empty when the size is unknown, or the estimate has been passed. */
    public OptionalDouble fraction() {
        double fraction = expectedRows > 0 ? (double) rows() / expectedRows : (double) bytes() / expectedBytes;
        return fraction >= 0 && fraction <= 1 ? OptionalDouble.of(fraction) : OptionalDouble.empty();
    }
}
