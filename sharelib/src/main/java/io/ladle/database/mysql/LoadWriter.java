package io.ladle.database.mysql;

import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcWriter;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Loads rows, some megabytes to a statement. LOAD DATA LOCAL skips duplicates and coerces bad values with only a warning,
 * so any warning is an error here, and so is a count that differs.
 */
final class LoadWriter implements RowWriter {
    private final MySqlSession session;
    private final RowEncoder encoder;
    private final boolean hasInstants;
    private long sent;
    private long taken;

    LoadWriter(MySqlSession session, JdbcSyntax syntax, Table table, Schema columns) {
        this.session = session;
        hasInstants = columns.columns().stream().anyMatch(column -> column.kind() == Kind.ZONED_TIMESTAMP);
        encoder = session.server().loadsLocalData()
                ? new LoadDataEncoder(session.client(), syntax, table.name(), columns)
                : new InsertEncoder(
                        syntax, table.name(), columns, session.server().packetBytes());
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        long limit = encoder.bytesPerStatement();
        for (int row = 0; row < batch.size(); row++) {
            encoder.encode(batch, row);
            sent++;
            if (encoder.end >= limit) {
                flush();
            }
        }
    }

    @Override
    public long finish() throws IOException {
        if (encoder.end > 0) {
            flush();
        }
        return JdbcWriter.checkedCount(sent, taken);
    }

    private void flush() throws IOException {
        try {
            if (hasInstants) {
                session.useUtc();
            }
            try (Statement statement = session.statement()) {
                taken += encoder.send(statement);
            }
            session.refuseWarnings();
            encoder.end = 0;
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (!session.connection().isClosed()) {
                session.useServersZone();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
