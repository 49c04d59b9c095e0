package io.ladle.database.sqlserver;

import io.ladle.database.jdbc.Mappings;
import io.ladle.row.BadValueException;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Dates and times. They are sent as the ISO text that SQL Server reads alike in every language. */
final class Temporals {
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int NANOS_PER_TICK = 100;
    static final long FIRST_DATETIME = LocalDate.of(1753, 1, 1).atStartOfDay().toEpochSecond(ZoneOffset.UTC);

    private static final LocalDate CALENDAR_REFORM = LocalDate.of(1582, 10, 15);
    private static final int DAYS_SKIPPED = 10;

    private Temporals() {}

    /** The driver's calendar lacks 5 to 14 October 1582, and gives the ten days that follow in their place. */
    static void readInstant(ResultSet result, RowBatch batch, int column) throws SQLException {
        OffsetDateTime value = result.getObject(column + 1, OffsetDateTime.class);
        LocalDateTime utc = value == null ? null : LocalDateTime.ofInstant(value.toInstant(), ZoneOffset.UTC);
        if (utc != null && isAmbiguous(utc.toLocalDate())) {
            throw new BadValueException(
                    batch.size(),
                    column,
                    String.valueOf(value),
                    "may be ten days earlier than the driver says. Cast it to datetime2 in a --query.");
        }
        Mappings.setTimestamp(batch, column, utc);
    }

    private static boolean isAmbiguous(LocalDate day) {
        return !day.isBefore(CALENDAR_REFORM) && day.isBefore(CALENDAR_REFORM.plusDays(DAYS_SKIPPED));
    }

    /** Cuts what is finer than the finest type. */
    static String text(RowBatch batch, int row, int column) {
        Kind kind = batch.schema().column(column).kind();
        if (kind == Kind.DATE) {
            return Mappings.dateAt(batch, row, column).toString();
        }
        if (kind == Kind.TIME) {
            return text(Mappings.timeAt(batch, row, column));
        }
        LocalDateTime value = Mappings.timestampAt(batch, row, column);
        return kind == Kind.TIMESTAMP
                ? value.toLocalDate() + "T" + text(value.toLocalTime())
                : value.toLocalDate() + " " + text(value.toLocalTime()) + " +00:00";
    }

    private static String text(LocalTime time) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time.minusNanos(time.toNanoOfDay() % NANOS_PER_TICK));
    }

    /** Whether a {@code datetime} can hold the timestamp. It counts 300ths of a second, shown as .000, .003 and .007. */
    static boolean isDatetime(RowBatch batch, int row, int column) {
        int nanos = batch.nanosAt(row, column);
        int lastDigit = nanos / NANOS_PER_MILLI % 10;
        return batch.longAt(row, column) >= FIRST_DATETIME
                && nanos % NANOS_PER_MILLI == 0
                && (lastDigit == 0 || lastDigit == 3 || lastDigit == 7);
    }
}
