package io.ladle.database.sqlserver;

import io.ladle.database.jdbc.JdbcWriter;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import java.io.IOException;
import java.sql.SQLException;

/** Bulk copy pulls its rows, so this gathers some megabytes of them for each copy. */
final class BulkWriter implements RowWriter {
    private static final long BYTES_PER_COPY = 2 << 20;

    private final BulkRows rows;
    private final Copy copy;
    private long gathered;
    private long sent;

    /** Inserts all of the rows, or fails. */
    interface Copy {
        void run(BulkRows rows) throws SQLException;
    }

    BulkWriter(BulkRows rows, Copy copy) {
        this.rows = rows;
        this.copy = copy;
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        rows.add(batch);
        sent += batch.size();
        gathered += batch.bytes();
        if (gathered >= BYTES_PER_COPY) {
            flush();
        }
    }

    @Override
    public long finish() throws IOException {
        if (gathered > 0) {
            flush();
        }
        return JdbcWriter.checkedCount(sent, rows.taken());
    }

    private void flush() throws IOException {
        try {
            copy.run(rows);
        } catch (SQLException e) {
            throw new IOException(e);
        }
        gathered = 0;
    }

    @Override
    public void close() {}
}
