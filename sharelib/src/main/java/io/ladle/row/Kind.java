package io.ladle.row;

/** The families of values that Ladle carries, and how a {@link RowBatch} holds each. */
public enum Kind {
    /** A long: 0 or 1. */
    BOOLEAN,
    /** A long within 16 bits. */
    SMALLINT,
    /** A long within 32 bits. */
    INTEGER,
    /** A long. */
    BIGINT,
    /** A double that is exactly some float. */
    FLOAT,
    /** A double. */
    DOUBLE,
    /** At most 18 digits with a fixed scale: the unscaled long, or {@link Special#NOT_A_NUMBER}. */
    DECIMAL,
    /**
     * Any other decimal: ASCII bytes in plain notation, with the column's scale if it declares one, or {@code NaN},
     * {@code Infinity} or {@code -Infinity}.
     */
    WIDE_DECIMAL,
    /** UTF-8 bytes. Types with no kind of their own (uuid, json, arrays) travel as the database's text for them. */
    TEXT,
    /** Bytes. */
    BINARY,
    /** A long: days since 1970-01-01 in the proleptic Gregorian calendar, or a {@link Special} value. */
    DATE,
    /** A long: nanoseconds since midnight. PostgreSQL allows 24:00, and MySQL spans 838 hours either way. */
    TIME,
    /** A wall-clock reading: seconds since 1970-01-01 00:00, or a {@link Special} value, and nanoseconds. */
    TIMESTAMP,
    /** An instant: seconds since 1970-01-01 00:00 UTC, or a {@link Special} value, and nanoseconds. */
    ZONED_TIMESTAMP;

    public boolean isBytes() {
        return this == TEXT || this == BINARY || this == WIDE_DECIMAL;
    }

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isDecimal() {
        return this == DECIMAL || this == WIDE_DECIMAL;
    }

    public boolean isTimestamp() {
        return this == TIMESTAMP || this == ZONED_TIMESTAMP;
    }
}
