package io.ladle.store;

import java.io.Serializable;
import java.util.UUID;

/**
 * Tells a retry and a rerun from new work.
 *
 * @param id the same on every retry and rerun of one piece of work
 * @param attemptGroup the same on retries, and different on a deliberate rerun
 */
public record RunIdentity(String id, String attemptGroup) implements Serializable {
    private static final String FRESH = "once-";

    /** An identity that no later run will have. */
    public static RunIdentity fresh() {
        return new RunIdentity(FRESH + UUID.randomUUID(), "");
    }

    /** Whether a later run can come with the same id, so that it pays to remember this one. */
    public boolean canRecur() {
        return !id.startsWith(FRESH);
    }
}
