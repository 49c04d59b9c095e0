package io.ladle.state;

import org.jspecify.annotations.Nullable;

/**
 * The rows between two cursors, and those that have arrived behind the first. The same portion selects the same rows
 * again on a rerun.
 *
 * @param chunk its number; 0 if the load is not in chunks
 * @param startIndex the first key covered, for people and workflows, as {@code endIndex} is the last; may be empty
 * @param rowsLeft an estimate of the rows beyond it: 0 only if there are none, and negative if there are some
 * @param picks null in a record of version 1, whose cursors say it all
 * @param account the state's once this is delivered; null if there is no state
 */
public record Portion(
        long chunk,
        Cursor from,
        Cursor to,
        String startIndex,
        String endIndex,
        long rowsLeft,
        @Nullable Picks picks,
        @Nullable Account account) {
    /** What an import that follows no key takes. */
    public static final Portion EVERYTHING = new Portion(0, Cursor.BEGINNING, Cursor.BEGINNING, "", "", 0, null, null);

    public Portion asChunk(long number) {
        return new Portion(number, from, to, startIndex, endIndex, rowsLeft, picks, account);
    }

    /** The name of a chunk's directory. */
    public String chunkName() {
        return "chunk=" + chunk;
    }

    public boolean hasMore() {
        return rowsLeft != 0;
    }

    public long lateRows() {
        return picks == null ? 0 : picks.lateRows();
    }
}
