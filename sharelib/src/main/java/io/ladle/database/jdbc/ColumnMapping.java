package io.ladle.database.jdbc;

import io.ladle.row.ColumnType;
import io.ladle.row.RowBatch;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * How one column's values cross JDBC. It is resolved once, before the first row. Columns count from 0, so the JDBC
 * index is {@code column + 1}.
 */
public record ColumnMapping(ColumnType type, Reader reader, Writer writer) {
    /** Sets a column of the batch's open row, to NULL too, from the result's current row. */
    public interface Reader {
        void read(ResultSet result, RowBatch batch, int column) throws SQLException;
    }

    /** Binds a value that is not NULL. */
    public interface Writer {
        void write(PreparedStatement statement, RowBatch batch, int row, int column) throws SQLException;
    }

    /** Throws {@link io.ladle.row.BadValueException} for a value, not NULL, that the database would change silently. */
    public interface Check {
        Check NONE = (batch, row, column) -> {};

        void run(RowBatch batch, int row, int column);

        default Check and(Check next) {
            return (batch, row, column) -> {
                run(batch, row, column);
                next.run(batch, row, column);
            };
        }
    }

    /** Checks each value before it is bound. */
    public ColumnMapping checking(Check check) {
        return withWriter((statement, batch, row, column) -> {
            check.run(batch, row, column);
            writer.write(statement, batch, row, column);
        });
    }

    public ColumnMapping withReader(Reader other) {
        return new ColumnMapping(type, other, writer);
    }

    public ColumnMapping withWriter(Writer other) {
        return new ColumnMapping(type, reader, other);
    }
}
