package io.ladle.state;

/** The keys between two cursors. */
public record Span(Cursor from, Cursor to) {
    /** Stands for the rows whose key is NULL. */
    public static final Span WITHOUT_KEY = new Span(Cursor.BEGINNING, Cursor.BEGINNING);

    public boolean hasKeys() {
        return to.key() != null;
    }
}
