package io.ladle.database;

import java.io.Serializable;

/**
 * A database's objection to what some row holds, as against a fault of the statement, the role or the server.
 *
 * @param column empty if the database names none
 * @param reason the database's words, without a line number of its own
 */
public record Refusal(Cause cause, String column, String reason) implements Serializable {
    public enum Cause {
        DUPLICATE_KEY,
        /** Any constraint but a key's uniqueness. */
        CONSTRAINT,
        OTHER
    }
}
