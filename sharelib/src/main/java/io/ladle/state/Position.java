package io.ladle.state;

import org.jspecify.annotations.Nullable;

/**
 * How far a load has come.
 *
 * @param subject null until the first import binds it
 * @param server which one the rows came from, in the dialect's words; empty if that is not known
 * @param chunkSize 0 if the load is not in chunks
 * @param rowsLeft an estimate from the last run; negative if unknown
 * @param account null until a run has moved the cursor to where it is
 */
public record Position(
        @Nullable Subject subject,
        String server,
        Cursor cursor,
        long chunkSize,
        long nextChunk,
        long rowsDelivered,
        long rowsLeft,
        @Nullable Account account) {
    public static final Position NEW = new Position(null, "", Cursor.BEGINNING, 0, 1, 0, -1, null);

    public Position boundTo(Subject newSubject, String newServer) {
        return new Position(newSubject, newServer, cursor, chunkSize, nextChunk, rowsDelivered, rowsLeft, account);
    }

    /** The same, for whichever rows and server come next. */
    public Position unbound() {
        Account kept = account == null ? null : account.withoutWitnesses();
        return new Position(null, "", cursor, chunkSize, nextChunk, rowsDelivered, rowsLeft, kept);
    }

    /** Nothing behind a cursor that a person has chosen is owed, so the account ends. */
    public Position withCursor(Cursor newCursor) {
        return new Position(subject, server, newCursor, chunkSize, nextChunk, rowsDelivered, -1, null);
    }

    /** Whether a person put the cursor where it is, and no run has moved it since. */
    public boolean hasChosenCursor() {
        return account == null && rowsLeft < 0;
    }

    public @Nullable Witnesses witnesses() {
        return account == null ? null : account.witnesses();
    }

    public Position withChunkSize(long size) {
        return new Position(subject, server, cursor, size, nextChunk, rowsDelivered, rowsLeft, account);
    }

    public Position withNextChunk(long number) {
        return new Position(subject, server, cursor, chunkSize, number, rowsDelivered, rowsLeft, account);
    }

    /** The position once a portion that starts here has been delivered. */
    public Position after(Portion portion, long rows) {
        long next = portion.chunk() == 0 ? nextChunk : portion.chunk() + 1;
        return new Position(
                subject,
                server,
                portion.to(),
                chunkSize,
                next,
                rowsDelivered + rows,
                portion.rowsLeft(),
                portion.account());
    }
}
