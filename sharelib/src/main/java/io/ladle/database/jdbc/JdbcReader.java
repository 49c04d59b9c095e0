package io.ladle.database.jdbc;

import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Streams the rows of a query. */
final class JdbcReader implements RowReader {
    private final Statement statement;
    private final ResultSet result;
    private final ColumnMapping.Reader[] readers;
    private boolean ended;

    /** Runs the query, and takes over the statement. */
    JdbcReader(Statement statement, String query, List<ColumnMapping> mappings) throws SQLException {
        this.statement = statement;
        readers = mappings.stream().map(ColumnMapping::reader).toArray(ColumnMapping.Reader[]::new);
        try {
            result = statement.executeQuery(query);
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    @Override
    public boolean read(RowBatch batch) throws IOException {
        batch.clear();
        try {
            while (!ended && !batch.isFull()) {
                ended = !result.next();
                if (!ended) {
                    readRow(batch);
                }
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
        return batch.size() > 0;
    }

    private void readRow(RowBatch batch) throws SQLException {
        for (int column = 0; column < readers.length; column++) {
            readers[column].read(result, batch, column);
        }
        batch.endRow();
    }

    @Override
    public void close() throws IOException {
        try (statement) {
            if (!ended && !statement.isClosed()) {
                // A streaming driver would otherwise read all the rest before it closes.
                statement.cancel();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
