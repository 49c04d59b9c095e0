package io.ladle.database.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells whether an interval type keeps all of a value. The server holds months, days and seconds apart, and drops what
 * is finer than the type's last field, so {@code interval day} makes nothing of "24 hours".
 */
final class Intervals {
    private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
    private static final BigDecimal MONTH = BigDecimal.valueOf(30);
    private static final String NUMBER = "(?:\\d{1,40}(?:\\.\\d{0,200})?|\\.\\d{1,200})";

    /** Years and months, a clock, or an amount with perhaps a unit. */
    private static final Pattern PIECE = Pattern.compile("(?<sign>[-+]?) ?(?:(?<years>\\d{1,40})-(?<months>\\d{1,2})"
            + "(?:-(?<days>\\d{1,2}))?|(?<clock>\\d{1,40}(?::" + NUMBER + "){1,2})|(?<amount>" + NUMBER
            + ")(?: *(?<unit>[a-z]+))?)");

    private static final Pattern DECLARED = Pattern.compile("interval(?:.* ([a-z]+))?(?:\\((\\d)\\))?");

    private final String lastField;
    private final int fractionDigits;

    /** The parts of one value. */
    private static final class Span {
        private BigDecimal months = BigDecimal.ZERO;
        private BigDecimal days = BigDecimal.ZERO;
        private BigDecimal seconds = BigDecimal.ZERO;
        private boolean splitsAMonth;
        private boolean lacksAUnit;

        /** A fraction of a month or a day passes on to the next part, but one of a year goes no further than months. */
        void add(BigDecimal amount, String unit) {
            if (unit.startsWith("mil") && !unit.startsWith("millis")) {
                add(amount.movePointRight(3), "y");
            } else if (unit.startsWith("c") || unit.startsWith("dec")) {
                add(amount.movePointRight(unit.startsWith("c") ? 2 : 1), "y");
            } else if (unit.startsWith("y")) {
                BigDecimal inMonths = amount.multiply(BigDecimal.valueOf(12));
                splitsAMonth |= !isMultiple(inMonths, BigDecimal.ONE);
                months = months.add(inMonths);
            } else if (unit.startsWith("mo")) {
                BigDecimal[] whole = amount.divideAndRemainder(BigDecimal.ONE);
                months = months.add(whole[0]);
                add(whole[1].multiply(MONTH), "d");
            } else if (unit.startsWith("w")) {
                add(amount.multiply(BigDecimal.valueOf(7)), "d");
            } else if (unit.startsWith("d")) {
                BigDecimal[] whole = amount.divideAndRemainder(BigDecimal.ONE);
                days = days.add(whole[0]);
                seconds = seconds.add(whole[1].multiply(DAY));
            } else {
                seconds = seconds.add(amount.multiply(inSeconds(unit)));
            }
        }

        /** Two figures with a fraction are minutes and seconds. */
        void addClock(String sign, String clock) {
            String[] figures = clock.split(":", -1);
            int first = figures.length == 2 && clock.contains(".") ? 1 : 0;
            for (int index = 0; index < figures.length; index++) {
                add(new BigDecimal(sign + figures[index]), "hms".substring(first + index, first + index + 1));
            }
        }
    }

    /** @param declared as {@code format_type} gives it, such as {@code interval day to second(3)} */
    Intervals(String declared) {
        Matcher type = DECLARED.matcher(declared);
        if (!type.matches()) {
            throw new IllegalArgumentException(declared);
        }
        lastField = type.group(1) == null ? "second" : type.group(1);
        fractionDigits = type.group(2) == null ? PostgresTypes.MICROSECOND_DIGITS : Integer.parseInt(type.group(2));
    }

    boolean keeps(byte[] text, int from, int to) {
        if (lastField.equals("second") && isPlainlyFineEnough(text, from, to)) {
            return true;
        }
        Span span = parse(new String(text, from, to - from, UTF_8).strip().toLowerCase(Locale.ROOT));
        boolean wholeDays = span.seconds.signum() == 0;
        boolean wholeMonths = wholeDays && span.days.signum() == 0;
        return !span.splitsAMonth
                && (!span.lacksAUnit || lastField.equals("second"))
                && switch (lastField) {
                    case "year" -> wholeMonths && isMultiple(span.months, BigDecimal.valueOf(12));
                    case "month" -> wholeMonths;
                    case "day" -> wholeDays;
                    case "second" -> isMultiple(span.seconds, BigDecimal.ONE.movePointLeft(fractionDigits));
                    default -> isMultiple(span.seconds, inSeconds(lastField));
                };
    }

    /** The server's own spelling passes here, with no object made: whole numbers, and a short fraction at the end. */
    private boolean isPlainlyFineEnough(byte[] text, int from, int to) {
        int end = to;
        while (end > from && Character.isDigit(text[end - 1])) {
            end--;
        }
        if (end > from && text[end - 1] == '.' && to - end <= fractionDigits) {
            end--;
        }
        for (int at = from; at < end; at++) {
            if (!Character.isDigit(text[at]) && " +-:yearsdmon".indexOf(text[at]) < 0) {
                return false;
            }
            if (text[at] == 's' && at > from && text[at - 1] == 'm') {
                return false;
            }
        }
        return true;
    }

    private Span parse(String value) {
        Span span = new Span();
        // ISO 8601 has one letter for months and minutes, and tells them apart by a T.
        int isoTime = value.startsWith("p") ? (value + "t").indexOf('t') : -1;
        Matcher piece = PIECE.matcher(isoTime < 0 ? value : value.replace('t', ';'));
        while (piece.find()) {
            String sign = piece.group("sign");
            if (piece.group("years") != null) {
                span.add(new BigDecimal(sign + piece.group("years")), "y");
                span.add(new BigDecimal(sign + piece.group("months")), "mo");
                span.add(new BigDecimal(piece.group("days") == null ? "0" : piece.group("days")), "d");
            } else if (piece.group("clock") != null) {
                span.addClock(sign, piece.group("clock"));
            } else {
                String unit = piece.group("unit");
                if (unit == null || unit.equals("ago")) {
                    // COPY takes a lone number for the last field, but INSERT for seconds.
                    unit = value.indexOf(':', piece.end()) >= 0 ? "d" : "s";
                    span.lacksAUnit |= unit.equals("s") && new BigDecimal(piece.group("amount")).signum() != 0;
                }
                span.add(
                        new BigDecimal(sign + piece.group("amount")),
                        unit.equals("m") && piece.start() < isoTime ? "mo" : unit);
            }
        }
        return span;
    }

    private static BigDecimal inSeconds(String unit) {
        if (unit.startsWith("u") || unit.startsWith("mic")) {
            return BigDecimal.ONE.movePointLeft(6);
        }
        if (unit.startsWith("ms") || unit.startsWith("mil")) {
            return BigDecimal.ONE.movePointLeft(3);
        }
        return BigDecimal.valueOf(unit.startsWith("h") ? 3600 : unit.startsWith("m") ? 60 : 1);
    }

    private static boolean isMultiple(BigDecimal amount, BigDecimal step) {
        return amount.remainder(step).signum() == 0;
    }
}
