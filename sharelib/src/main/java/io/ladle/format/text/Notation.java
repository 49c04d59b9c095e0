package io.ladle.format.text;

import io.ladle.format.FileSettings;
import io.ladle.row.Kind;
import io.ladle.row.UsageException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** A local way to write numbers, dates or booleans, which the user has named. It turns such text into the canonical. */
@FunctionalInterface
interface Notation {
    /** Empty if the text does not follow this notation. */
    Optional<String> canonical(String text);

    static Optional<Notation> of(Kind kind, FileSettings settings) {
        if (kind == Kind.DATE || kind.isTimestamp()) {
            return settings.option(TextOptions.DATE_FORMAT).map(Notation::dates);
        }
        if (kind == Kind.BOOLEAN) {
            return booleans(settings);
        }
        Optional<String> point = settings.option(TextOptions.DECIMAL_SEPARATOR);
        Optional<String> thousands = settings.option(TextOptions.THOUSANDS_SEPARATOR);
        if (!FieldSpelling.isNumber(kind) || (point.isEmpty() && thousands.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(numbers(point.orElse(thousands.orElse("").equals(".") ? "," : "."), thousands.orElse("")));
    }

    /** What may be said about text that is no value of its column, with a leading space; else nothing. */
    static String hint(Kind kind, String text) {
        String value = text.strip();
        if (kind == Kind.DATE || kind.isTimestamp()) {
            return value.matches("(?s)\\d{4}-\\d\\d-\\d\\d.*|\\D*")
                    ? ""
                    : " If the file spells dates another way, name it, as in --input-date-format dd/MM/yyyy.";
        }
        if (kind == Kind.BOOLEAN || !FieldSpelling.isNumber(kind) || value.length() > 100) {
            return "";
        }
        return value.matches("[-+]?[\\d.]*\\d[,'\\h][\\d.,'\\h]*\\d([eE][-+]?\\d+)?|[-+]?\\d+(\\.\\d{3}){2,}")
                ? " If it has a decimal comma, pass --input-decimal-separator ','."
                        + " If its digits are grouped, name the character with --input-thousands-separator."
                : "";
    }

    private static Optional<Notation> booleans(FileSettings settings) {
        Optional<String> yes = settings.option(TextOptions.BOOLEAN_TRUE_STRING);
        Optional<String> no = settings.option(TextOptions.BOOLEAN_FALSE_STRING);
        if (Flavor.of(settings) != Flavor.POSTGRESQL || (yes.isEmpty() && no.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(text -> Optional.of(
                text.equals(yes.orElse("TRUE")) ? "true" : text.equals(no.orElse("FALSE")) ? "false" : text));
    }

    private static Notation numbers(String point, String thousands) {
        if (point.equals(thousands)) {
            throw new UsageException("The decimal separator and the thousands separator must differ.");
        }
        // Programs group digits with several kinds of space, which look alike.
        Pattern group = Pattern.compile(thousands.equals(" ") ? "\\h" : Pattern.quote(thousands));
        Pattern number = Pattern.compile("[-+]?(\\d*+|\\d{1,3}(?:" + group + "\\d{3})++)(" + Pattern.quote(point)
                + "\\d*)?([eE][-+]?\\d+)?|[-+]?[a-zA-Z]+");
        return text -> Optional.of(text.strip())
                .filter(value -> number.matcher(value).matches())
                .map(value -> group.matcher(value).replaceAll("").replace(point, "."));
    }

    private static Notation dates(String pattern) {
        DateTimeFormatter format = formatter(pattern);
        boolean yearFirst = pattern.startsWith("y") || pattern.startsWith("u");
        return text -> {
            String value = text.strip();
            ParsePosition position = new ParsePosition(0);
            try {
                TemporalAccessor parsed = format.parse(value, position);
                LocalTime time = parsed.query(TemporalQueries.localTime());
                ZoneOffset offset = parsed.query(TemporalQueries.offset());
                String rest = value.substring(position.getIndex());
                // What the pattern leaves over is read as usual, so one pattern serves dates and timestamps.
                return rest.isEmpty() || !Character.isDigit(rest.charAt(0))
                        ? Optional.of(LocalDate.from(parsed)
                                + (time == null ? "" : " " + time)
                                + Objects.toString(offset, "")
                                + rest)
                        : Optional.empty();
            } catch (DateTimeException e) {
                boolean standard = value.endsWith("nfinity") || (!yearFirst && value.matches("(?s)\\d{4}-.*"));
                return standard ? Optional.of(value) : Optional.empty();
            }
        };
    }

    private static DateTimeFormatter formatter(String pattern) {
        String letters = pattern.replaceAll("'[^']*'|[^a-zA-Z]", "");
        if (!letters.matches("(?=.*[yu])(?=.*M)(?=.*d)[yuMdEHhmsSaXx]+")
                || (letters.contains("h") && !letters.contains("a"))
                || (letters.contains("m") && !letters.matches(".*[Hh].*"))) {
            throw new UsageException("--input-date-format " + pattern + " must give the year (yyyy), the month (MM) and"
                    + " the day (dd), and may add E, HH or hh with a, mm, ss, S and X.");
        }
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new UsageException("--input-date-format " + pattern + " is no pattern: " + e.getMessage() + ".");
        }
    }
}
