package io.ladle.row;

/** Values that a database can store but that are no number or point in time, as the longs that stand for them. */
public final class Special {
    /** PostgreSQL's {@code infinity}, for dates and timestamps. */
    public static final long INFINITY = Long.MAX_VALUE;

    /** PostgreSQL's {@code -infinity}, for dates and timestamps. */
    public static final long NEGATIVE_INFINITY = Long.MIN_VALUE;

    /** MySQL's {@code 0000-00-00}, for dates and timestamps. */
    public static final long ZERO_DATE = Long.MIN_VALUE + 1;

    /** PostgreSQL's {@code NaN}, for {@link Kind#DECIMAL}. */
    public static final long NOT_A_NUMBER = Long.MIN_VALUE;

    private Special() {}

    /** Whether the long of a date, a timestamp or a decimal is one of these values. */
    public static boolean isSpecial(long value) {
        return value == INFINITY || value <= ZERO_DATE;
    }
}
