package io.ladle.row;

import static io.ladle.row.ColumnType.UNBOUNDED;

import java.math.BigInteger;

/**
 * Tells cheaply that a cell of one type is, as it stands, the same value in another. A cell that fails may still
 * convert, by the long way.
 *
 * @param limit the greatest magnitude, the most bytes, or the finest step in nanoseconds, as the test needs
 */
record CellCheck(Test test, long limit) {
    enum Test {
        ALWAYS,
        NEVER,
        MAGNITUDE,
        LENGTH,
        TIME_STEP,
        TIMESTAMP_STEP,
        IS_FLOAT
    }

    private static final CellCheck ALWAYS = new CellCheck(Test.ALWAYS, 0);
    private static final CellCheck NEVER = new CellCheck(Test.NEVER, 0);
    private static final int NANO_DIGITS = 9;

    static CellCheck between(ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return ALWAYS;
        }
        if (isUnscaledLong(from) && isUnscaledLong(to)) {
            return exact(from, to);
        }
        if (from.kind() == Kind.FLOAT && to.kind() == Kind.DOUBLE) {
            return ALWAYS;
        }
        if (from.kind() == Kind.DOUBLE && to.kind() == Kind.FLOAT) {
            return new CellCheck(Test.IS_FLOAT, 0);
        }
        if (to.kind() == Kind.TEXT && from.kind() == Kind.WIDE_DECIMAL) {
            return to.precision() == UNBOUNDED ? ALWAYS : new CellCheck(Test.LENGTH, to.precision());
        }
        return from.kind() == to.kind() ? sameKind(from, to) : NEVER;
    }

    boolean passes(RowBatch batch, int row, int column) {
        long cell = batch.longAt(row, column);
        return switch (test) {
            case ALWAYS -> true;
            case NEVER -> false;
            case MAGNITUDE -> cell >= -limit && cell <= limit;
            case LENGTH -> batch.lengthAt(row, column) <= limit;
            case TIME_STEP -> cell % limit == 0;
            case TIMESTAMP_STEP -> batch.nanosAt(row, column) % (int) limit == 0;
            case IS_FLOAT -> (float) batch.doubleAt(row, column) == batch.doubleAt(row, column);
        };
    }

    private static boolean isUnscaledLong(ColumnType type) {
        return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
    }

    private static CellCheck exact(ColumnType from, ColumnType to) {
        if (Math.max(0, from.scale()) != Math.max(0, to.scale())) {
            return NEVER;
        }
        boolean widens = from.kind().isInteger() == to.kind().isInteger() && largest(from) <= largest(to);
        return widens ? ALWAYS : new CellCheck(Test.MAGNITUDE, largest(to));
    }

    private static long largest(ColumnType type) {
        return switch (type.kind()) {
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            case DECIMAL -> powerOfTen(type.precision()) - 1;
            default -> Long.MAX_VALUE;
        };
    }

    private static CellCheck sameKind(ColumnType from, ColumnType to) {
        return switch (to.kind()) {
            case TEXT, BINARY ->
                covers(to.precision(), from.precision()) ? ALWAYS : new CellCheck(Test.LENGTH, to.precision());
            case WIDE_DECIMAL ->
                (to.scale() == UNBOUNDED || to.scale() == from.scale()) && covers(to.precision(), from.precision())
                        ? ALWAYS
                        : NEVER;
            case TIME -> step(Test.TIME_STEP, from, to);
            case TIMESTAMP, ZONED_TIMESTAMP -> step(Test.TIMESTAMP_STEP, from, to);
            default -> ALWAYS;
        };
    }

    private static CellCheck step(Test test, ColumnType from, ColumnType to) {
        return covers(to.scale(), from.scale()) || to.scale() >= NANO_DIGITS
                ? ALWAYS
                : new CellCheck(test, powerOfTen(NANO_DIGITS - to.scale()));
    }

    private static boolean covers(int limit, int otherLimit) {
        return limit == UNBOUNDED || (otherLimit != UNBOUNDED && otherLimit <= limit);
    }

    private static long powerOfTen(int exponent) {
        return BigInteger.TEN.pow(exponent).longValueExact();
    }
}
