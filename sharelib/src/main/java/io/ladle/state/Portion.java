package io.ladle.state;

/**
 * The rows between two cursors. The same portion selects the same rows again on a rerun.
 *
 * @param chunk its number; 0 if the load is not in chunks
 * @param startIndex the first key covered, for people and workflows, as {@code endIndex} is the last; may be empty
 * @param rowsLeft an estimate of the rows beyond it: 0 only if there are none, and negative if there are some
 */
public record Portion(long chunk, Cursor from, Cursor to, String startIndex, String endIndex, long rowsLeft) {
    /** What an import that follows no key takes. */
    public static final Portion EVERYTHING = new Portion(0, Cursor.BEGINNING, Cursor.BEGINNING, "", "", 0);

    public Portion asChunk(long number) {
        return new Portion(number, from, to, startIndex, endIndex, rowsLeft);
    }

    /** The name of a chunk's directory. */
    public String chunkName() {
        return "chunk=" + chunk;
    }

    public boolean hasMore() {
        return rowsLeft != 0;
    }
}
