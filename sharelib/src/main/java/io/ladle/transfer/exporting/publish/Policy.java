package io.ladle.transfer.exporting.publish;

import io.ladle.transfer.exporting.load.RejectLimits;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the user has settled about things that go wrong.
 *
 * @param state where receipts go if the database cannot take them; by default beneath the user's home
 */
public record Policy(
        RejectLimits rejectLimits,
        @Nullable Path rejectDirectory,
        OnRerun onRerun,
        @Nullable Path state,
        Atomicity atomicity) {
    /** What a deliberate rerun does about work that succeeded before. */
    public enum OnRerun {
        DEFAULT,
        LOAD,
        SKIP
    }

    public enum Atomicity {
        REQUIRED,
        WAIVED
    }
}
