package io.ladle.database.postgresql;

import io.ladle.database.jdbc.JdbcWriter;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import java.io.IOException;
import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** Streams rows into COPY FROM. */
final class CopyWriter implements RowWriter {
    private final PostgresSession session;
    private final String statement;
    private final CopyEncoder encoder;
    private CopyIn copy;
    private long sent;
    private long taken;

    /** @param target the table and its list of columns */
    CopyWriter(PostgresSession session, String target, CopyEncoder encoder) throws SQLException {
        this.session = session;
        this.statement = "COPY " + target + " FROM STDIN " + encoder.options();
        this.encoder = encoder;
        copy = start();
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        int length = encoder.encode(batch);
        try {
            // The driver would report a bad row only after the last one. What the server says now is nearly always
            // that.
            if (session.serverHasSpoken()) {
                end();
                copy = start();
            }
            copy.writeToCopy(encoder.out, 0, length);
            sent += batch.size();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    @Override
    public long finish() throws IOException {
        try {
            end();
        } catch (SQLException e) {
            throw new IOException(e);
        }
        return JdbcWriter.checkedCount(sent, taken);
    }

    @Override
    public void close() throws IOException {
        try {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private CopyIn start() throws SQLException {
        CopyIn started = session.copyIn(statement);
        byte[] header = encoder.header();
        started.writeToCopy(header, 0, header.length);
        return started;
    }

    private void end() throws SQLException {
        byte[] trailer = encoder.trailer();
        copy.writeToCopy(trailer, 0, trailer.length);
        taken += copy.endCopy();
    }
}
