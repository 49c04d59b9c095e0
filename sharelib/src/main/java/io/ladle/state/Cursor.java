package io.ladle.state;

import org.jspecify.annotations.Nullable;

/**
 * The line between the rows that have been delivered and those that have not.
 *
 * @param key where the next rows start, in Ladle's text form; null before the first row
 * @param inclusive whether rows with exactly that key are still to come, apart from those in {@code atKey}
 * @param atKey empty, except in a record of version 1
 * @param withoutKey as {@code atKey}, for the rows whose key is NULL; null if the user chose a start, which leaves such rows out
 */
public record Cursor(
        @Nullable String key,
        boolean inclusive,
        Seen atKey,
        @Nullable Seen withoutKey) {
    public static final Cursor BEGINNING = new Cursor(null, true, Seen.NONE, Seen.NONE);

    public static Cursor from(String key) {
        return new Cursor(key, true, Seen.NONE, null);
    }

    public static Cursor after(String key) {
        return new Cursor(key, false, Seen.NONE, null);
    }

    /** The line alone, past a key of which some rows have been delivered. */
    public Cursor line() {
        return new Cursor(key, inclusive && atKey.isEmpty(), Seen.NONE, null);
    }

    public Cursor withoutKey(@Nullable Seen rows) {
        return new Cursor(key, inclusive, atKey, rows);
    }
}
