package io.ladle.row.text;

import static io.ladle.row.text.TimePrinter.NANOS_A_SECOND;

/** Takes the text of a date or a time apart. It judges the spelling only: February may come out with 31 days. */
final class TimeScanner {
    static final int NO_OFFSET = Integer.MIN_VALUE;

    /** The astronomical year, in which 1 BC is 0. */
    int year;

    int month;
    int day;

    /** Since midnight. */
    long seconds;

    int nanos;
    boolean finerThanNanos;
    int offsetSeconds;

    private byte[] in = {};
    private int at;
    private int end;
    private boolean failed;

    /** A date that starts with its year, then perhaps a time of day, an offset and an era. */
    boolean scanTimestamp(byte[] text, int from, int to) {
        start(text, from, to);
        year = number(4, 7);
        char separator = sees('/') ? '/' : sees('.') ? '.' : '-';
        expect(separator);
        month = number(1, 2);
        expect(separator);
        day = number(1, 2);
        if (end - at > 3 && (takes(' ') || takes('T'))) {
            clock(2);
            failed |= seconds + Integer.signum(nanos) > TimePrinter.SECONDS_A_DAY;
            offset();
        }
        if (takes(" BC")) {
            failed |= year == 0;
            year = 1 - year;
        }
        return !failed && at == end;
    }

    /** A time of day or a span of hours, with no sign. */
    boolean scanTime(byte[] text, int from, int to) {
        start(text, from, to);
        clock(6);
        return !failed && at == end;
    }

    private void start(byte[] text, int from, int to) {
        in = text;
        at = from;
        end = to;
        failed = false;
        seconds = 0;
        nanos = 0;
        finerThanNanos = false;
        offsetSeconds = NO_OFFSET;
    }

    private void clock(int hourDigits) {
        seconds = 3600L * number(1, hourDigits);
        expect(':');
        seconds += 60L * sixtieths();
        if (takes(':')) {
            seconds += sixtieths();
            if (takes('.') || takes(',')) {
                fraction();
            }
        }
        if (at < end && (takes(" AM") || takes(" PM"))) {
            failed |= seconds < 3600 || seconds >= 13 * 3600;
            seconds = seconds % (12 * 3600) + (in[at - 2] == 'P' ? 12 * 3600 : 0);
        }
    }

    private void fraction() {
        int first = at;
        nanos = number(1, 9);
        nanos *= (int) (NANOS_A_SECOND / NumberPrinter.powerOfTen(at - first));
        while (seesDigit()) {
            finerThanNanos |= in[at++] != '0';
        }
    }

    private void offset() {
        if (at == end) {
            return;
        }
        if (takes('Z') || takes(" UTC") || takes(" GMT")) {
            offsetSeconds = 0;
        } else if (takes('+') || takes('-') || takes(" +") || takes(" -")) {
            int sign = in[at - 1] == '-' ? -1 : 1;
            int total = 3600 * number(2, 2);
            if (takes(':') || seesDigit()) {
                total += 60 * sixtieths();
                total += takes(':') ? sixtieths() : 0;
            }
            failed |= total > 18 * 3600;
            offsetSeconds = sign * total;
        }
    }

    private int sixtieths() {
        int value = number(2, 2);
        failed |= value > 59;
        return value;
    }

    private int number(int fewestDigits, int mostDigits) {
        int first = at;
        int value = 0;
        while (at - first < mostDigits && seesDigit()) {
            value = value * 10 + in[at++] - '0';
        }
        failed |= at - first < fewestDigits;
        return value;
    }

    private boolean seesDigit() {
        return at < end && in[at] >= '0' && in[at] <= '9';
    }

    private boolean sees(char character) {
        return at < end && in[at] == character;
    }

    private boolean takes(char character) {
        boolean seen = sees(character);
        at += seen ? 1 : 0;
        return seen;
    }

    private boolean takes(String word) {
        if (end - at < word.length()) {
            return false;
        }
        for (int index = 0; index < word.length(); index++) {
            if (in[at + index] != word.charAt(index)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    private void expect(char character) {
        failed |= !takes(character);
    }
}
