package io.ladle.state;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One step in a state's history. The newest record is the whole state.
 *
 * @param delivery null for a step that delivers nothing
 * @param dataset how the last delivery left its directory; null if that is not known
 * @param recentRuns for each recent run, by a digest of its id, the number of the record that says it is done
 */
public record StateRecord(
        long number,
        Instant time,
        Event event,
        Position position,
        @Nullable Delivery delivery,
        @Nullable DatasetMark dataset,
        Map<String, Long> recentRuns) {

    /** What happened. */
    public enum Event {
        /** A run has chosen its portion and made its workspace. */
        CLAIMED,
        /** Its files are complete, and it is about to commit. Only the destination can tell whether it did. */
        WRITTEN,
        DONE,
        /** It ended without a commit. */
        ABANDONED,
        /** A run had nothing to deliver, and brought the account up to date. */
        CHECKED,
        /** A person changed the position. */
        SET;

        boolean hasDelivery() {
            return this != CHECKED && this != SET;
        }

        public boolean isUnderWay() {
            return this == CLAIMED || this == WRITTEN;
        }
    }
}
