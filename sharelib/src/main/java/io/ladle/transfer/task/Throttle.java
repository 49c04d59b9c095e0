package io.ladle.transfer.task;

import io.ladle.transfer.Cancellation;
import io.ladle.transfer.Execution;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Holds the tasks that share it to a rate. Time spent idle earns no burst. */
public final class Throttle {
    private static final long LONGEST_NAP = TimeUnit.MILLISECONDS.toNanos(100);
    private static final double NANOS_PER_SECOND = 1e9;

    private final double nanosPerRow;
    private final double nanosPerByte;
    private long paidUntil = System.nanoTime();

    /** One of so many throttles that divide the transfer's limits evenly. */
    public Throttle(Execution execution, int peers) {
        nanosPerRow = execution.rowsPerSecond() == 0 ? 0 : NANOS_PER_SECOND * peers / execution.rowsPerSecond();
        nanosPerByte = execution.bytesPerSecond() == 0 ? 0 : NANOS_PER_SECOND * peers / execution.bytesPerSecond();
    }

    public void pace(long rows, long bytes, Cancellation cancellation) {
        long cost = (long) Math.max(rows * nanosPerRow, bytes * nanosPerByte);
        if (cost == 0) {
            return;
        }
        long due = charge(cost);
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            cancellation.check();
            LockSupport.parkNanos(Math.min(left, LONGEST_NAP));
        }
    }

    private synchronized long charge(long cost) {
        paidUntil = Math.max(paidUntil + cost, System.nanoTime());
        return paidUntil;
    }
}
