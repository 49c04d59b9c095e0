package io.ladle.transfer.increment;

import java.time.Duration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Takes only the rows that come next in order of a column.
 *
 * @param column null for the primary key
 * @param chunkSize 0 to keep the state's
 * @param start {@code --start-index} or {@code --last-value}; a state that exists wins over it
 * @param lag how long a row may take to become visible after its key is assigned, beyond what the database can show
 * @param patience how long to wait for open transactions
 */
public record Increment(
        Mode mode,
        @Nullable String column,
        long chunkSize,
        @Nullable String start,
        @Nullable Path state,
        Duration lag,
        Duration patience) {

    /** The same, taking all that is new at once. */
    Increment unchunked() {
        return mode.isChunked() ? new Increment(Mode.APPEND, column, 0, start, state, lag, patience) : this;
    }

    /** How much a run takes. */
    public enum Mode {
        /** So many rows. */
        ROW_CHUNKS("chunks"),
        /** So many key values. */
        RANGE_CHUNKS("chunks"),
        /** All rows above the last key. */
        APPEND("append"),
        /** All rows changed since the last time. */
        LASTMODIFIED("lastmodified");

        private final String storedName;

        Mode(String storedName) {
            this.storedName = storedName;
        }

        String storedName() {
            return storedName;
        }

        public boolean isChunked() {
            return this == ROW_CHUNKS || this == RANGE_CHUNKS;
        }
    }
}
