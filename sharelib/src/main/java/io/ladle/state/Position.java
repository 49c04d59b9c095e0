package io.ladle.state;

import org.jspecify.annotations.Nullable;

/**
 * How far a load has come.
 *
 * @param subject null until the first import binds it
 * @param chunkSize 0 if the load is not in chunks
 * @param rowsLeft an estimate from the last run; negative if unknown
 * @param settledKey no open transaction can still add a row at or below this key
 */
public record Position(
        @Nullable Subject subject,
        Cursor cursor,
        long chunkSize,
        long nextChunk,
        long rowsDelivered,
        long rowsLeft,
        @Nullable String settledKey) {

    public static final Position NEW = new Position(null, Cursor.BEGINNING, 0, 1, 0, -1, null);

    public Position withSubject(@Nullable Subject newSubject) {
        return new Position(newSubject, cursor, chunkSize, nextChunk, rowsDelivered, rowsLeft, null);
    }

    public Position withCursor(Cursor newCursor) {
        return new Position(subject, newCursor, chunkSize, nextChunk, rowsDelivered, -1, settledKey);
    }

    public Position withChunkSize(long size) {
        return new Position(subject, cursor, size, nextChunk, rowsDelivered, rowsLeft, settledKey);
    }

    public Position withNextChunk(long number) {
        return new Position(subject, cursor, chunkSize, number, rowsDelivered, rowsLeft, settledKey);
    }

    public Position withSettledKey(@Nullable String key) {
        return new Position(subject, cursor, chunkSize, nextChunk, rowsDelivered, rowsLeft, key);
    }

    /** The position once a portion that starts here has been delivered. */
    Position after(Portion portion, long rows) {
        long next = portion.chunk() == 0 ? nextChunk : portion.chunk() + 1;
        return new Position(
                subject, portion.to(), chunkSize, next, rowsDelivered + rows, portion.rowsLeft(), settledKey);
    }
}
