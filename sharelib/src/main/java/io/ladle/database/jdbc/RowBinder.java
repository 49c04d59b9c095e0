package io.ladle.database.jdbc;

import io.ladle.row.RowBatch;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Binds the rows of batches to a statement whose parameters are the columns, in order. */
public final class RowBinder {
    private final ColumnMapping.Writer[] writers;
    private final int[] nullTypes;

    /** @param nullTypes for each column, the code of {@link java.sql.Types} with which to bind NULL */
    public RowBinder(List<ColumnMapping.Writer> writers, int[] nullTypes) {
        this.writers = writers.toArray(ColumnMapping.Writer[]::new);
        this.nullTypes = nullTypes;
    }

    /** Adds one row to the statement's batch. */
    public void add(PreparedStatement statement, RowBatch batch, int row) throws SQLException {
        for (int column = 0; column < writers.length; column++) {
            if (batch.isNull(row, column)) {
                statement.setNull(column + 1, nullTypes[column]);
            } else {
                writers[column].write(statement, batch, row, column);
            }
        }
        statement.addBatch();
    }
}
