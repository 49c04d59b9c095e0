package io.ladle.database.postgresql;

/** What a type keeps of the text that the server parses for it. One thread uses it at a time. */
interface Limit {
    /** For a type that either keeps a value or refuses it aloud. */
    Limit NONE = (text, from, to) -> {};

    /**
     * Looks at the UTF-8 bytes {@code from} up to, but without, {@code to}. Malformed text is left to the server.
     *
     * @throws io.ladle.row.BadValueException if a loss is not allowed; the caller knows the row and the column
     */
    void check(byte[] text, int from, int to);
}
