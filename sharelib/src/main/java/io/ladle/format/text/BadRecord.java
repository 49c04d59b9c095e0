package io.ladle.format.text;

/** A record that cannot become a row. Its message is whole sentences, with the remedy. */
final class BadRecord extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String column;

    /** @param column empty when the record as a whole is at fault */
    BadRecord(String column, String reason) {
        super(reason, null, false, false);
        this.column = column;
    }

    String column() {
        return column;
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
