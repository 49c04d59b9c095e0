package io.ladle.database.sqlserver;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.jdbc.ColumnMapping;
import io.ladle.database.jdbc.JdbcTypes;
import io.ladle.database.jdbc.Mappings;
import io.ladle.database.jdbc.SqlType;
import io.ladle.row.BadValueException;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.Values;

/** The driver's own types, and the values that the driver or the server would change without a word. */
final class SqlServerTypes extends JdbcTypes {
    private static final int SECONDS_PER_MINUTE = 60;
    private static final int MONEY_SCALE = 4;

    private final ConnectionSettings settings;

    SqlServerTypes(ConnectionSettings settings) {
        this.settings = settings;
    }

    static boolean hasCodePage(Column column) {
        return column.databaseType().matches("char|varchar|text");
    }

    static boolean isRowVersion(Column column) {
        return column.databaseType().equals("timestamp") && column.kind() == Kind.BINARY;
    }

    @Override
    public ColumnType typeOf(SqlType type) {
        return switch (type.name()) {
            case "datetimeoffset" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, type.scale());
            case "geometry", "geography" -> ColumnType.of(Kind.BINARY);
            default -> super.typeOf(type);
        };
    }

    /** Dates and times are bound as text, which takes the column's type. As a datetime2, a key would not find its row. */
    @Override
    public ColumnMapping mapping(Column column) {
        ColumnMapping mapping = super.mapping(column);
        return switch (column.kind()) {
            case DATE, TIME, TIMESTAMP, ZONED_TIMESTAMP ->
                mapping.withWriter((statement, batch, row, index) ->
                                statement.setString(index + 1, Temporals.text(batch, row, index)))
                        .checking(check(column));
            default -> mapping.checking(check(column));
        };
    }

    ColumnMapping.Check check(Column column) {
        return switch (column.kind()) {
            case FLOAT, DOUBLE ->
                (batch, row, index) -> require(Double.isFinite(batch.doubleAt(row, index)), batch, row, index);
            case DECIMAL, WIDE_DECIMAL ->
                column.databaseType().endsWith("money")
                        ? money(column.databaseType().equals("money") ? Long.SIZE : Integer.SIZE)
                        : ColumnMapping.Check.NONE;
            case DATE, ZONED_TIMESTAMP -> Mappings::requireFourDigitYear;
            case TIMESTAMP -> rounding(column.databaseType()).and(Mappings::requireFourDigitYear);
            default -> ColumnMapping.Check.NONE;
        };
    }

    /** Bulk copy would wrap an amount that is too large. */
    private static ColumnMapping.Check money(int bits) {
        return (batch, row, index) -> require(
                Mappings.decimalAt(batch, row, index)
                                .movePointRight(MONEY_SCALE)
                                .toBigInteger()
                                .bitLength()
                        < bits,
                batch,
                row,
                index);
    }

    private ColumnMapping.Check rounding(String type) {
        if (settings.allows(Loss.TIME) || !type.matches("(small)?datetime")) {
            return ColumnMapping.Check.NONE;
        }
        boolean small = type.startsWith("small");
        return (batch, row, index) -> {
            if (small ? batch.longAt(row, index) % SECONDS_PER_MINUTE != 0 : !Temporals.isDatetime(batch, row, index)) {
                throw new BadValueException(
                        row,
                        index,
                        Values.text(batch, row, index),
                        "does not fit a " + type + ", which keeps "
                                + (small ? "whole minutes." : "years from 1753, and thousandths that end in 0, 3 or 7.")
                                + Loss.TIME.remedy("round it"));
            }
        };
    }

    private static void require(boolean fits, RowBatch batch, int row, int column) {
        if (!fits) {
            throw Mappings.cannotHold(batch, row, column);
        }
    }
}
