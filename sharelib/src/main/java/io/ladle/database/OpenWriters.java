package io.ladle.database;

import java.util.List;

/** How a wait for open transactions ended. */
public sealed interface OpenWriters {
    /** All have ended. */
    record Ended() implements OpenWriters {}

    /** Patience ran out. Each holder is described so that an operator can find it, without the text of its SQL. */
    record StillOpen(List<String> holders) implements OpenWriters {}

    /** This database, or this role, cannot see them. The reason is a sentence, and names any grant that would help. */
    record Invisible(String reason) implements OpenWriters {}
}
