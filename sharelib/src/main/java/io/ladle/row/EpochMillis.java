package io.ladle.row;

import java.sql.Types;
import java.util.Set;

/** Dates and times to and from the longs that Sqoop's Avro and Parquet files hold: {@code java.util.Date.getTime}. */
final class EpochMillis {
    /** JDBC's codes, then Oracle's two for zoned timestamps and SQL Server's. */
    static final Set<Integer> TEMPORAL_JDBC_TYPES =
            Set.of(Types.DATE, Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE, -101, -102, -155);

    private static final long SECONDS_A_DAY = 86_400;
    private static final int NANOS_A_MILLI = 1_000_000;
    private static final long NANOS_A_SECOND = 1_000_000_000;

    private final Kind sourceKind;
    private final ColumnType target;
    private final ValueRules rules;
    private final HybridCalendar calendar;
    private final int finestNanos;

    EpochMillis(Kind sourceKind, ColumnType target, ValueRules rules) {
        this.sourceKind = sourceKind;
        this.target = target;
        this.rules = rules;
        calendar = new HybridCalendar(rules.zone());
        finestNanos = target.scale() < 0 ? 1 : (int) Math.pow(10, Math.max(0, 9 - target.scale()));
    }

    static boolean applies(Column from, Column to) {
        return from.kind() == Kind.BIGINT
                ? isTemporal(to.kind()) && from.isEpochMillis()
                : isTemporal(from.kind()) && to.kind() == Kind.BIGINT;
    }

    private static boolean isTemporal(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIME || kind.isTimestamp();
    }

    void convert(RowBatch from, int row, int source, RowBatch to, int column) {
        if (sourceKind == Kind.BIGINT) {
            read(from, row, source, to, column);
        } else {
            write(from, row, source, to, column);
        }
    }

    private void read(RowBatch from, int row, int source, RowBatch to, int column) {
        long millis = from.longAt(row, source);
        long instant = Math.floorDiv(millis, 1000);
        long seconds = target.kind() == Kind.ZONED_TIMESTAMP ? instant : calendar.wallClock(instant);
        int nanos = Math.floorMod(millis, 1000) * NANOS_A_MILLI;
        long days = Math.floorDiv(seconds, SECONDS_A_DAY);
        if (target.kind() == Kind.DATE) {
            // Where the clocks skip midnight, a day starts at a later hour.
            if (nanos != 0
                    || (seconds != days * SECONDS_A_DAY && calendar.epochSeconds(days * SECONDS_A_DAY) != instant)) {
                lose(Loss.TIME, from, row, source, column, "is no midnight" + inZone(), "cut the time of day");
            }
            to.setLong(column, days);
            return;
        }
        if (nanos % finestNanos != 0) {
            lose(Loss.TIME, from, row, source, column, "has a finer fraction than " + target + " keeps.", "cut it");
            nanos -= nanos % finestNanos;
        }
        if (target.kind() != Kind.TIME) {
            to.setTimestamp(column, seconds, nanos);
            return;
        }
        if (days != 0) {
            lose(Loss.TIME, from, row, source, column, "is no time on 1970-01-01" + inZone(), "cut the date");
        }
        to.setLong(column, (seconds - days * SECONDS_A_DAY) * NANOS_A_SECOND + nanos);
    }

    private void write(RowBatch from, int row, int source, RowBatch to, int column) {
        long cell = from.longAt(row, source);
        if (Special.isSpecial(cell)
                || (sourceKind == Kind.TIME && (cell < 0 || cell >= SECONDS_A_DAY * NANOS_A_SECOND))) {
            lose(Loss.RANGE, from, row, source, column, "does not fit epoch milliseconds.", "make it NULL");
            to.setNull(column);
            return;
        }
        long seconds =
                sourceKind == Kind.DATE ? cell * SECONDS_A_DAY : sourceKind == Kind.TIME ? cell / NANOS_A_SECOND : cell;
        long nanos = sourceKind == Kind.DATE
                ? 0
                : sourceKind == Kind.TIME ? cell % NANOS_A_SECOND : from.nanosAt(row, source);
        if (nanos % NANOS_A_MILLI != 0) {
            lose(Loss.TIME, from, row, source, column, "has a finer fraction than epoch milliseconds keep.", "cut it");
        }
        long instant = sourceKind == Kind.ZONED_TIMESTAMP ? seconds : calendar.epochSeconds(seconds);
        long shift = sourceKind == Kind.ZONED_TIMESTAMP ? 0 : calendar.wallClock(instant) - seconds;
        if (sourceKind == Kind.DATE ? shift >= SECONDS_A_DAY : shift != 0) {
            String problem = "has no epoch milliseconds, since the calendar of " + rules.zone() + " skips it.";
            lose(Loss.AMBIGUITY, from, row, source, column, problem, "move it forward");
        }
        to.setLong(column, instant * 1000 + nanos / NANOS_A_MILLI);
    }

    private String inZone() {
        return ", as epoch milliseconds in " + rules.zone() + ". Give --time-zone the zone that Sqoop ran in.";
    }

    private void lose(Loss loss, RowBatch from, int row, int source, int column, String problem, String effect) {
        if (!rules.allows(loss)) {
            throw new BadValueException(row, column, Values.text(from, row, source), problem + loss.remedy(effect));
        }
    }
}
