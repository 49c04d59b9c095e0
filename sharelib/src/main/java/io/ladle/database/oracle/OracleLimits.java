package io.ladle.database.oracle;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.jdbc.ColumnMapping;
import io.ladle.database.jdbc.Mappings;
import io.ladle.row.BadValueException;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Loss;
import java.math.BigDecimal;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import oracle.sql.CharacterSet;

/** Refuses the values that Oracle would change without a word. */
final class OracleLimits {
    private static final Pattern FLOAT = Pattern.compile("FLOAT\\((\\d+)\\)");
    private static final Pattern NEGATIVE_SCALE = Pattern.compile("NUMBER\\(\\d+,(-\\d+)\\)");
    private static final double DIGITS_PER_BIT = 0.30103;

    /** A NUMBER holds so many digits in base 100. */
    private static final int PAIRS_OF_DIGITS = 20;

    private static final int LEAST_EXPONENT = -130;
    private static final int GREATEST_EXPONENT = 125;

    private final ConnectionSettings settings;
    private final int characterSet;

    /** @param characterSet Oracle's number for the database's */
    OracleLimits(ConnectionSettings settings, int characterSet) {
        this.settings = settings;
        this.characterSet = characterSet;
    }

    ColumnMapping.Check check(Column column) {
        return switch (column.kind()) {
            case DECIMAL, WIDE_DECIMAL ->
                range(column).and(settings.allows(Loss.ROUNDING) ? ColumnMapping.Check.NONE : rounding(column));
            case TIMESTAMP, ZONED_TIMESTAMP -> Mappings::requireFourDigitYear;
            case TEXT ->
                isUnicode() || OracleTypes.isNational(column)
                        ? emptiness()
                        : emptiness().and(characters());
            case BINARY -> emptiness();
            default -> ColumnMapping.Check.NONE;
        };
    }

    private boolean isUnicode() {
        return characterSet == CharacterSet.AL32UTF8_CHARSET || characterSet == CharacterSet.UTF8_CHARSET;
    }

    private ColumnMapping.Check emptiness() {
        return settings.allows(Loss.RANGE)
                ? ColumnMapping.Check.NONE
                : (batch, row, column) -> {
                    if (batch.lengthAt(row, column) == 0) {
                        throw new BadValueException(
                                row,
                                column,
                                "",
                                "is empty, which Oracle stores as NULL." + Loss.RANGE.remedy("accept that"));
                    }
                };
    }

    private ColumnMapping.Check characters() {
        CharacterSet target = CharacterSet.make(characterSet);
        return (batch, row, column) -> {
            String text = Mappings.textAt(batch, row, column);
            byte[] stored = target.convertWithReplacement(text);
            if (!target.toStringWithReplacement(stored, 0, stored.length).equals(text)) {
                throw new BadValueException(
                        row,
                        column,
                        text,
                        "has a character that the database's character set lacks. Load it into an NVARCHAR2.");
            }
        };
    }

    /** The driver would refuse such a number without naming its row. */
    private static ColumnMapping.Check range(Column target) {
        if (target.type().precision() != ColumnType.UNBOUNDED) {
            return ColumnMapping.Check.NONE;
        }
        return (batch, row, column) -> {
            BigDecimal value = Mappings.decimalAt(batch, row, column);
            int exponent = value.precision() - value.scale() - 1;
            if (value.signum() != 0 && (exponent < LEAST_EXPONENT || exponent > GREATEST_EXPONENT)) {
                throw Mappings.cannotHold(batch, row, column);
            }
        };
    }

    private static ColumnMapping.Check rounding(Column column) {
        Matcher floating = FLOAT.matcher(column.databaseType());
        Matcher negative = NEGATIVE_SCALE.matcher(column.databaseType());
        if (floating.matches()) {
            int digits = (int) Math.ceil(Integer.parseInt(floating.group(1)) * DIGITS_PER_BIT);
            return keeping(column, value -> value.precision() <= digits);
        }
        if (negative.matches()) {
            int scale = Integer.parseInt(negative.group(1));
            return keeping(column, value -> value.scale() <= scale);
        }
        return column.type().precision() == ColumnType.UNBOUNDED
                ? keeping(column, value -> (value.precision() + (value.scale() & 1) + 1) / 2 <= PAIRS_OF_DIGITS)
                : ColumnMapping.Check.NONE;
    }

    /** @param fits is asked about a number that is not zero, without its trailing zeros */
    private static ColumnMapping.Check keeping(Column target, Predicate<BigDecimal> fits) {
        return (batch, row, column) -> {
            BigDecimal value = Mappings.decimalAt(batch, row, column);
            if (value.signum() != 0 && !fits.test(value.stripTrailingZeros())) {
                throw new BadValueException(
                        row,
                        column,
                        value.toPlainString(),
                        "has more digits than " + target.databaseType() + " keeps." + Loss.ROUNDING.remedy("round it"));
            }
        };
    }
}
