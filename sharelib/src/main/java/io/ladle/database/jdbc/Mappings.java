package io.ladle.database.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.BadValueException;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Special;
import io.ladle.row.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** JDBC's standard accessors for each kind. Dates and times use java.time, so none depends on the JVM's zone. */
public final class Mappings {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private Mappings() {}

    public static ColumnMapping of(ColumnType type) {
        return new ColumnMapping(type, reader(type), writer(type));
    }

    private static ColumnMapping.Reader reader(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN ->
                (result, batch, column) -> setLong(result, batch, column, result.getBoolean(column + 1) ? 1 : 0);
            case SMALLINT, INTEGER, BIGINT ->
                (result, batch, column) -> setLong(result, batch, column, result.getLong(column + 1));
            case FLOAT -> (result, batch, column) -> setDouble(result, batch, column, result.getFloat(column + 1));
            case DOUBLE -> (result, batch, column) -> setDouble(result, batch, column, result.getDouble(column + 1));
            case DECIMAL, WIDE_DECIMAL ->
                (result, batch, column) -> setDecimal(batch, column, type, result.getBigDecimal(column + 1));
            case TEXT -> (result, batch, column) -> setText(batch, column, result.getString(column + 1));
            case BINARY -> (result, batch, column) -> setBytes(batch, column, result.getBytes(column + 1));
            case DATE -> Mappings::readDate;
            case TIME -> Mappings::readTime;
            case TIMESTAMP -> Mappings::readTimestamp;
            case ZONED_TIMESTAMP -> Mappings::readZonedTimestamp;
        };
    }

    private static ColumnMapping.Writer writer(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN ->
                (statement, batch, row, column) -> statement.setBoolean(column + 1, batch.longAt(row, column) != 0);
            case SMALLINT, INTEGER, BIGINT ->
                (statement, batch, row, column) -> statement.setLong(column + 1, batch.longAt(row, column));
            case FLOAT ->
                (statement, batch, row, column) -> statement.setFloat(column + 1, (float) batch.doubleAt(row, column));
            case DOUBLE ->
                (statement, batch, row, column) -> statement.setDouble(column + 1, batch.doubleAt(row, column));
            case DECIMAL, WIDE_DECIMAL ->
                (statement, batch, row, column) -> statement.setBigDecimal(column + 1, decimalAt(batch, row, column));
            case TEXT -> (statement, batch, row, column) -> statement.setString(column + 1, textAt(batch, row, column));
            case BINARY -> Mappings::writeBytes;
            case DATE -> (statement, batch, row, column) -> statement.setObject(column + 1, dateAt(batch, row, column));
            case TIME -> (statement, batch, row, column) -> statement.setObject(column + 1, timeAt(batch, row, column));
            case TIMESTAMP ->
                (statement, batch, row, column) -> statement.setObject(column + 1, timestampAt(batch, row, column));
            case ZONED_TIMESTAMP ->
                (statement, batch, row, column) -> statement.setObject(
                        column + 1, timestampAt(batch, row, column).atOffset(ZoneOffset.UTC));
        };
    }

    public static void setText(RowBatch batch, int column, @Nullable String value) {
        setBytes(batch, column, value == null ? null : value.getBytes(UTF_8));
    }

    public static void setBytes(RowBatch batch, int column, byte @Nullable [] value) {
        if (value == null) {
            batch.setNull(column);
        } else {
            batch.setBytes(column, value);
        }
    }

    public static void setDecimal(RowBatch batch, int column, ColumnType type, @Nullable BigDecimal value) {
        if (value == null) {
            batch.setNull(column);
            return;
        }
        try {
            BigDecimal scaled = type.scale() == ColumnType.UNBOUNDED ? value : value.setScale(type.scale());
            if (type.kind().isBytes()) {
                setText(batch, column, scaled.toPlainString());
            } else {
                batch.setLong(column, scaled.movePointRight(type.scale()).longValueExact());
            }
        } catch (ArithmeticException e) {
            throw new BadValueException(
                    batch.size(),
                    column,
                    value.toPlainString(),
                    "does not fit " + type + ", which the driver gave as its type. Cast it in a --query.");
        }
    }

    /** Sets a wall-clock reading, or an instant as a clock in UTC shows it. */
    public static void setTimestamp(RowBatch batch, int column, @Nullable LocalDateTime value) {
        if (value == null) {
            batch.setNull(column);
        } else {
            batch.setTimestamp(column, value.toEpochSecond(ZoneOffset.UTC), value.get(ChronoField.NANO_OF_SECOND));
        }
    }

    public static String textAt(RowBatch batch, int row, int column) {
        return new String(batch.heap(), batch.offsetAt(row, column), batch.lengthAt(row, column), UTF_8);
    }

    public static byte[] bytesAt(RowBatch batch, int row, int column) {
        int start = batch.offsetAt(row, column);
        return Arrays.copyOfRange(batch.heap(), start, start + batch.lengthAt(row, column));
    }

    public static BigDecimal decimalAt(RowBatch batch, int row, int column) {
        ColumnType type = batch.schema().column(column).type();
        if (!type.kind().isBytes()) {
            return BigDecimal.valueOf(ordinaryAt(batch, row, column), type.scale());
        }
        try {
            return new BigDecimal(textAt(batch, row, column));
        } catch (NumberFormatException e) {
            throw cannotHold(batch, row, column);
        }
    }

    public static LocalDate dateAt(RowBatch batch, int row, int column) {
        return LocalDate.ofEpochDay(ordinaryAt(batch, row, column));
    }

    public static LocalTime timeAt(RowBatch batch, int row, int column) {
        long nanos = batch.longAt(row, column);
        if (nanos < 0 || nanos >= NANOS_PER_DAY) {
            throw cannotHold(batch, row, column);
        }
        return LocalTime.ofNanoOfDay(nanos);
    }

    /** A wall-clock reading, or an instant as a clock in UTC shows it. */
    public static LocalDateTime timestampAt(RowBatch batch, int row, int column) {
        return LocalDateTime.ofEpochSecond(ordinaryAt(batch, row, column), batch.nanosAt(row, column), ZoneOffset.UTC);
    }

    public static void writeBytes(PreparedStatement statement, RowBatch batch, int row, int column)
            throws SQLException {
        statement.setBytes(column + 1, bytesAt(batch, row, column));
    }

    /** Refuses a date or a timestamp outside the years 1 to 9999. */
    public static void requireFourDigitYear(RowBatch batch, int row, int column) {
        int year = batch.schema().column(column).kind() == Kind.DATE
                ? dateAt(batch, row, column).getYear()
                : timestampAt(batch, row, column).getYear();
        if (year < 1 || year > 9999) {
            throw cannotHold(batch, row, column);
        }
    }

    /** The error for a value such as {@code infinity}, for which the database has no counterpart. */
    public static BadValueException cannotHold(RowBatch batch, int row, int column) {
        return new BadValueException(
                row,
                column,
                Values.text(batch, row, column),
                "is outside what the type " + batch.schema().column(column).databaseType() + " can hold.");
    }

    /** Stops at the largest row, where asking for the whole value could exhaust the heap. */
    static void readBinaryStream(ResultSet result, RowBatch batch, int column) throws SQLException {
        try (InputStream value = result.getBinaryStream(column + 1)) {
            setBytes(batch, column, value == null ? null : value.readNBytes(RowBatch.MAX_ROW_BYTES + 1));
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    static void readCharacterStream(ResultSet result, RowBatch batch, int column) throws SQLException {
        try (Reader value = result.getCharacterStream(column + 1)) {
            if (value == null) {
                batch.setNull(column);
                return;
            }
            StringWriter text = new StringWriter();
            if (IOUtils.copyLarge(value, text, 0, RowBatch.MAX_ROW_BYTES + 1L) > RowBatch.MAX_ROW_BYTES) {
                throw RowBatch.rowTooLarge();
            }
            setText(batch, column, text.toString());
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    private static void setLong(ResultSet result, RowBatch batch, int column, long value) throws SQLException {
        if (value == 0 && result.wasNull()) {
            batch.setNull(column);
        } else {
            batch.setLong(column, value);
        }
    }

    private static void setDouble(ResultSet result, RowBatch batch, int column, double value) throws SQLException {
        setLong(result, batch, column, Double.doubleToRawLongBits(value));
    }

    private static void readDate(ResultSet result, RowBatch batch, int column) throws SQLException {
        LocalDate value = result.getObject(column + 1, LocalDate.class);
        if (value == null) {
            batch.setNull(column);
        } else {
            batch.setLong(column, value.toEpochDay());
        }
    }

    private static void readTime(ResultSet result, RowBatch batch, int column) throws SQLException {
        LocalTime value = result.getObject(column + 1, LocalTime.class);
        if (value == null) {
            batch.setNull(column);
        } else {
            batch.setLong(column, value.toNanoOfDay());
        }
    }

    private static void readTimestamp(ResultSet result, RowBatch batch, int column) throws SQLException {
        setTimestamp(batch, column, result.getObject(column + 1, LocalDateTime.class));
    }

    private static void readZonedTimestamp(ResultSet result, RowBatch batch, int column) throws SQLException {
        OffsetDateTime value = result.getObject(column + 1, OffsetDateTime.class);
        if (value == null) {
            batch.setNull(column);
        } else {
            batch.setTimestamp(column, value.toEpochSecond(), value.getNano());
        }
    }

    private static long ordinaryAt(RowBatch batch, int row, int column) {
        long value = batch.longAt(row, column);
        if (Special.isSpecial(value)) {
            throw cannotHold(batch, row, column);
        }
        return value;
    }
}
