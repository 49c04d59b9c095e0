package io.ladle.row;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/**
 * The calendar of {@code java.sql.Timestamp}, and so of Sqoop and of older Hive and Spark: Julian before October 1582,
 * and with its own idea of a zone's offset before 1900. Wall clocks are seconds, as in a {@link Kind#TIMESTAMP}.
 */
public final class HybridCalendar {
    /** 1582-10-15, in days since 1970. From this day on, both calendars name days alike. */
    public static final long FIRST_GREGORIAN_DAY = -141_427;

    private static final long SECONDS_A_DAY = 86_400;

    private final Calendar calendar;
    private final boolean fixedOffset;
    private final int offsetSeconds;

    public HybridCalendar(ZoneId zone) {
        TimeZone timeZone = TimeZone.getTimeZone(zone.normalized());
        calendar = new GregorianCalendar(timeZone);
        fixedOffset = zone.getRules().isFixedOffset();
        offsetSeconds = timeZone.getRawOffset() / 1000;
    }

    /** What the zone's clocks show at so many seconds since the epoch. */
    public long wallClock(long epochSeconds) {
        if (isPlain(epochSeconds)) {
            return epochSeconds + offsetSeconds;
        }
        calendar.setTimeInMillis(epochSeconds * 1000);
        int year = calendar.get(Calendar.YEAR);
        LocalDate month = LocalDate.of(
                calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                calendar.get(Calendar.MONTH) + 1,
                1);
        return (month.toEpochDay() + calendar.get(Calendar.DAY_OF_MONTH) - 1) * SECONDS_A_DAY
                + calendar.get(Calendar.HOUR_OF_DAY) * 3600L
                + calendar.get(Calendar.MINUTE) * 60L
                + calendar.get(Calendar.SECOND);
    }

    /** The reverse of {@link #wallClock}. A reading that the clocks skip gives a later one. */
    long epochSeconds(long wallClock) {
        if (isPlain(wallClock)) {
            return wallClock - offsetSeconds;
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(wallClock, 0, ZoneOffset.UTC);
        calendar.clear();
        calendar.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        return calendar.getTimeInMillis() / 1000;
    }

    private boolean isPlain(long seconds) {
        return fixedOffset && seconds > (FIRST_GREGORIAN_DAY + 1) * SECONDS_A_DAY;
    }
}
