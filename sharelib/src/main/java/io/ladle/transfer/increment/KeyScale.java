package io.ladle.transfer.increment;

import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Special;
import io.ladle.row.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/** Arithmetic on keys: numbers count in ones, dates in days and timestamps in seconds. */
public record KeyScale(ColumnType type) {
    private static final int NANO_DIGITS = 9;
    private static final int USUAL_FRACTION_DIGITS = 6;

    static boolean measures(Kind kind) {
        return kind.isInteger() || kind.isDecimal() || kind.isTimestamp() || kind == Kind.DATE;
    }

    /** Empty for infinity and the like. */
    Optional<BigDecimal> measure(String key) {
        if (type.kind().isInteger() || type.kind().isDecimal()) {
            return Character.isDigit(key.charAt(key.length() - 1))
                    ? Optional.of(new BigDecimal(key))
                    : Optional.empty();
        }
        RowBatch cell = cell();
        Values.set(cell, 0, key);
        cell.endRow();
        return Special.isSpecial(cell.longAt(0, 0))
                ? Optional.empty()
                : Optional.of(
                        BigDecimal.valueOf(cell.longAt(0, 0)).add(BigDecimal.valueOf(cell.nanosAt(0, 0), NANO_DIGITS)));
    }

    String key(BigDecimal measure) {
        if (type.kind().isInteger() || type.kind().isDecimal()) {
            return measure.toPlainString();
        }
        BigDecimal whole = measure.setScale(0, RoundingMode.FLOOR);
        BigDecimal fraction = measure.subtract(whole).setScale(fractionDigits(), RoundingMode.FLOOR);
        RowBatch cell = cell();
        cell.setTimestamp(
                0, whole.longValueExact(), fraction.movePointRight(NANO_DIGITS).intValueExact());
        cell.endRow();
        return Values.text(cell, 0, 0);
    }

    /** What a date or a timestamp column would hold for an instant, if its clock is in that zone. */
    String at(Instant instant, ZoneId zone) {
        if (type.kind() == Kind.DATE) {
            return key(BigDecimal.valueOf(LocalDate.ofInstant(instant, zone).toEpochDay()));
        }
        int offset = type.kind() == Kind.ZONED_TIMESTAMP
                ? 0
                : zone.getRules().getOffset(instant).getTotalSeconds();
        return key(BigDecimal.valueOf(instant.getEpochSecond() + offset)
                .add(BigDecimal.valueOf(instant.getNano(), NANO_DIGITS)));
    }

    /** Whether a date or a timestamp, read as in UTC, lies before an instant. Minus infinity and a zero date do. */
    boolean isBefore(String key, Instant instant) {
        BigDecimal limit = measure(at(instant, ZoneOffset.UTC)).orElseThrow();
        return measure(key).map(value -> value.compareTo(limit) < 0).orElse(key.startsWith("-") || key.startsWith("0"));
    }

    /** False if either cannot be measured. */
    boolean isLess(String key, String other) {
        return measure(key)
                .flatMap(one -> measure(other).map(two -> one.compareTo(two) < 0))
                .orElse(false);
    }

    /** A date or a timestamp that much earlier. */
    Optional<String> minus(String key, Duration duration) {
        long units = type.kind() == Kind.DATE ? duration.toDays() : duration.toSeconds();
        return measure(key).map(value -> key(value.subtract(BigDecimal.valueOf(units))));
    }

    /** The next value that an integer or a timestamp column can hold, if there is one. */
    public Optional<String> successor(String key) {
        if (type.kind().isTimestamp()) {
            return measure(key).map(seconds -> key(seconds.add(BigDecimal.ONE.movePointLeft(fractionDigits()))));
        }
        long greatest =
                switch (type.kind()) {
                    case SMALLINT -> Short.MAX_VALUE;
                    case INTEGER -> Integer.MAX_VALUE;
                    case BIGINT -> Long.MAX_VALUE;
                    default -> Long.MIN_VALUE;
                };
        return type.kind().isInteger() && Long.parseLong(key) < greatest
                ? Optional.of(Long.toString(Long.parseLong(key) + 1))
                : Optional.empty();
    }

    private int fractionDigits() {
        return type.scale() == ColumnType.UNBOUNDED ? USUAL_FRACTION_DIGITS : Math.min(type.scale(), NANO_DIGITS);
    }

    private RowBatch cell() {
        return new RowBatch(Schema.of(Column.of("key", type)));
    }
}
