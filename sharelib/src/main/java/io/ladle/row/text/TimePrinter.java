package io.ladle.row.text;

import static io.ladle.row.text.NumberPrinter.ascii;
import static io.ladle.row.text.NumberPrinter.integer;
import static io.ladle.row.text.NumberPrinter.padded;

import io.ladle.row.Special;
import java.time.LocalDate;

/**
 * Prints dates and times. Each method returns where its text ends, and may use up to {@link ValuePrinter#ROOM} bytes
 * from where it starts.
 */
public final class TimePrinter {
    /** 0001-01-01, in days since 1970. */
    public static final long FIRST_DAY = -719_162;

    /** 9999-12-31, in days since 1970. */
    public static final long LAST_DAY = 2_932_896;

    static final int SECONDS_A_DAY = 86_400;
    static final int NANOS_A_SECOND = 1_000_000_000;

    /** From 0000-03-01 to 1970-01-01. In years that start in March, the leap day comes last. */
    static final int DAYS_BEFORE_1970 = 719_468;

    private static final int DAYS_FROM_MARCH_TO_JANUARY = 306;
    private static final int[] PAIRS = new int[100];
    private static final long[] MONTH_AND_DAY = new long[366];

    static {
        for (int number = 0; number < PAIRS.length; number++) {
            PAIRS[number] = ('0' + number / 10) | ('0' + number % 10) << 8;
        }
        for (int day = 0; day < MONTH_AND_DAY.length; day++) {
            int fromMarch = (5 * day + 2) / 153;
            long month = PAIRS[(fromMarch + 2) % 12 + 1];
            long dayOfMonth = PAIRS[day - (153 * fromMarch + 2) / 5 + 1];
            MONTH_AND_DAY[day] = '-' | month << 8 | '-' << 24 | dayOfMonth << 32;
        }
    }

    private TimePrinter() {}

    /** {@code 2024-02-29}, {@code 12345-01-01}, {@code 0044-03-15 BC}, {@code infinity} or {@code 0000-00-00}. */
    public static int date(long days, byte[] out, int at) {
        if (days >= FIRST_DAY && days <= LAST_DAY) {
            return commonDate((int) days, out, at);
        }
        return Special.isSpecial(days) ? special(days, "0000-00-00", out, at) : era(days, out, anyDate(days, out, at));
    }

    /** {@code 12:34:56}, {@code 12:34:56.789}, {@code 24:00:00} or {@code -100:00:00}. */
    public static int time(long nanos, byte[] out, int at) {
        out[at] = '-';
        int end = nanos < 0 ? at + 1 : at;
        long seconds = Math.abs(nanos) / NANOS_A_SECOND;
        if (seconds >= 100 * 3600) {
            end = integer(seconds / (100 * 3600), out, end);
        }
        end = clock((int) (seconds % (100 * 3600)), out, end);
        int fraction = (int) (Math.abs(nanos) % NANOS_A_SECOND);
        return fraction == 0 ? end : fraction(fraction, out, end);
    }

    /** {@code 2024-01-02 03:04:05.0}: the fraction loses its trailing zeros but keeps one digit. */
    public static int timestamp(long seconds, int nanos, byte[] out, int at) {
        if (Special.isSpecial(seconds)) {
            return special(seconds, "0000-00-00 00:00:00.0", out, at);
        }
        return era(Math.floorDiv(seconds, SECONDS_A_DAY), out, fraction(nanos, out, dateAndClock(seconds, out, at)));
    }

    /** A wall-clock reading followed by its offset from UTC, as in {@code 2024-11-03 01:30:00.0-04:00}. */
    static int timestampWithOffset(long seconds, int nanos, String offset, byte[] out, int at) {
        return ascii(offset, out, fraction(nanos, out, dateAndClock(seconds, out, at)));
    }

    private static int dateAndClock(long seconds, byte[] out, int at) {
        long days = Math.floorDiv(seconds, SECONDS_A_DAY);
        int end = days >= FIRST_DAY && days <= LAST_DAY ? commonDate((int) days, out, at) : anyDate(days, out, at);
        out[end] = ' ';
        return clock((int) (seconds - days * SECONDS_A_DAY), out, end + 1);
    }

    private static int commonDate(int days, byte[] out, int at) {
        // Counting in quarter days makes a century 146,097 long and a year 1,461.
        int quarters = 4 * (days + DAYS_BEFORE_1970) + 3;
        int century = quarters / 146_097;
        int inCentury = (quarters - century * 146_097) | 3;
        int year = inCentury / 1461;
        int day = (inCentury - year * 1461) >>> 2;
        year += (DAYS_FROM_MARCH_TO_JANUARY - 1 - day) >>> 31;
        int carry = (99 - year) >>> 31;
        Words.put(out, at, PAIRS[century + carry] | PAIRS[year - 100 * carry] << 16);
        Words.put(out, at + 4, MONTH_AND_DAY[day]);
        return at + 10;
    }

    private static int anyDate(long days, byte[] out, int at) {
        LocalDate date = LocalDate.ofEpochDay(days);
        int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
        int end = year > 9999 ? integer(year, out, at) : padded(year, 4, out, at);
        out[end] = '-';
        end = padded(date.getMonthValue(), 2, out, end + 1);
        out[end] = '-';
        return padded(date.getDayOfMonth(), 2, out, end + 1);
    }

    private static int era(long days, byte[] out, int at) {
        return days < FIRST_DAY ? ascii(" BC", out, at) : at;
    }

    private static int special(long value, String zero, byte[] out, int at) {
        return ascii(value == Special.ZERO_DATE ? zero : value == Special.INFINITY ? "infinity" : "-infinity", out, at);
    }

    private static int clock(int seconds, byte[] out, int at) {
        long minute = PAIRS[seconds / 60 % 60];
        long second = PAIRS[seconds % 60];
        Words.put(out, at, PAIRS[seconds / 3600] | ':' << 16 | minute << 24 | (long) ':' << 40 | second << 48);
        return at + 8;
    }

    private static int fraction(int nanos, byte[] out, int at) {
        out[at] = '.';
        out[at + 1] = (byte) ('0' + nanos / 100_000_000);
        long rest = Words.digits(nanos % 100_000_000);
        Words.put(out, at + 2, rest | Words.ZERO_DIGITS);
        return at + 10 - (Long.numberOfLeadingZeros(rest) >>> 3);
    }
}
