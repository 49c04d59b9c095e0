package io.ladle.transfer.exporting.load;

import io.ladle.database.Refusal;
import java.io.Serializable;

/**
 * How many rows may be left out.
 *
 * @param duplicates of those, how many for a key that the target has already
 * @param others and how many for any other reason
 */
public record RejectLimits(long total, long duplicates, long others) implements Serializable {
    /** The reasons are held in memory until the outcome is known. */
    public static final int MOST = 100_000;

    public static RejectLimits of(long total) {
        return new RejectLimits(total, total, total);
    }

    long of(Refusal.Cause cause) {
        return cause == Refusal.Cause.DUPLICATE_KEY ? duplicates : others;
    }
}
