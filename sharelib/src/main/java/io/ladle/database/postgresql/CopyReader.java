package io.ladle.database.postgresql;

import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import java.io.IOException;
import java.sql.SQLException;
import org.postgresql.copy.CopyOut;

/** Streams a binary COPY. PostgreSQL sends a row in each message, and Greenplum several whole rows. */
final class CopyReader implements RowReader {
    private static final String CANCELLED = "57014";

    private final PostgresSession session;
    private final CopyOut copy;
    private final BinaryDecoder decoder;
    private byte[] message = new byte[0];
    private int at;
    private int headerLeft = BinaryCopy.HEADER.length();
    private long rows;
    private boolean ended;

    CopyReader(PostgresSession session, CopyOut copy, BinaryDecoder decoder) {
        this.session = session;
        this.copy = copy;
        this.decoder = decoder;
    }

    @Override
    public boolean read(RowBatch batch) throws IOException {
        batch.clear();
        try {
            while (!ended && !batch.isFull()) {
                readRow(batch);
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
        return batch.size() > 0;
    }

    private void readRow(RowBatch batch) throws SQLException {
        if (at == message.length) {
            receive();
        }
        if (at == message.length) {
            return;
        }
        if (BinaryCopy.shortAt(message, at) == BinaryCopy.TRAILER) {
            at += Short.BYTES;
        } else {
            at = decoder.decodeRow(message, at + Short.BYTES, batch);
            rows++;
        }
    }

    private void receive() throws SQLException {
        byte[] next;
        try {
            next = copy.readFromCopy();
        } catch (OutOfMemoryError e) {
            // The driver allocates a whole row before anyone can ask its size, and cannot go on after that fails.
            session.abort();
            ended = true;
            throw RowBatch.rowTooLarge();
        }
        if (next == null) {
            end();
        } else {
            message = next;
            at = headerLeft;
            headerLeft = 0;
        }
    }

    private void end() throws SQLException {
        ended = true;
        if (copy.getHandledRowCount() != rows) {
            throw new SQLException("COPY sent " + copy.getHandledRowCount() + " rows, and " + rows + " arrived.");
        }
    }

    /** The driver's own way to cancel leaves the rest of the stream unread, and so the connection unusable. */
    @Override
    public void close() throws IOException {
        try {
            if (!ended && copy.isActive() && !session.connection().isClosed()) {
                session.cancel();
                while (copy.isActive()) {
                    copy.readFromCopy();
                }
            }
        } catch (SQLException e) {
            if (!CANCELLED.equals(e.getSQLState())) {
                throw new IOException(e);
            }
        }
    }
}
