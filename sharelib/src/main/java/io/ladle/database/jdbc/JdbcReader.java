package io.ladle.database.jdbc;

import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Streams the rows of a query. */
public class JdbcReader implements RowReader {
    private final Statement statement;
    private final ResultSet result;
    private final RowFiller filler;
    private boolean ended;

    /** Sets every column of the batch's open row from the result's current row. */
    public interface RowFiller {
        void fill(RowBatch batch) throws SQLException;
    }

    /** Takes over the statement. */
    public JdbcReader(Statement statement, ResultSet result, RowFiller filler) {
        this.statement = statement;
        this.result = result;
        this.filler = filler;
    }

    /** Runs the query, and takes over the statement. */
    static JdbcReader open(Statement statement, String query, List<ColumnMapping> mappings) throws SQLException {
        ColumnMapping.Reader[] readers =
                mappings.stream().map(ColumnMapping::reader).toArray(ColumnMapping.Reader[]::new);
        try {
            ResultSet result = statement.executeQuery(query);
            return new JdbcReader(statement, result, batch -> {
                for (int column = 0; column < readers.length; column++) {
                    readers[column].read(result, batch, column);
                }
            });
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    @Override
    public final boolean read(RowBatch batch) throws IOException {
        batch.clear();
        try {
            while (!ended && !batch.isFull()) {
                ended = !result.next();
                if (!ended) {
                    filler.fill(batch);
                    batch.endRow();
                }
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
        return batch.size() > 0;
    }

    @Override
    public final void close() throws IOException {
        try (statement) {
            if (!ended && !statement.isClosed()) {
                // A streaming driver would otherwise read all the rest before it closes.
                statement.cancel();
            }
        } catch (SQLException e) {
            if (!isCancellation(e)) {
                throw new IOException(e);
            }
        }
    }

    /** Whether the error only reports that the statement was cancelled. */
    protected boolean isCancellation(SQLException error) {
        return false;
    }
}
