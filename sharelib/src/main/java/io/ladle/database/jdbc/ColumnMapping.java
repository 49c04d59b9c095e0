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

    public ColumnMapping withReader(Reader other) {
        return new ColumnMapping(type, other, writer);
    }

    public ColumnMapping withWriter(Writer other) {
        return new ColumnMapping(type, reader, other);
    }
}
