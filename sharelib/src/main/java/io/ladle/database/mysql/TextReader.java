package io.ladle.database.mysql;

import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.row.Special;
import io.ladle.row.ValueRules;
import io.ladle.row.text.ValueParser;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Streams a query, and parses each value from the bytes that the server sent. */
final class TextReader implements RowReader {
    private static final int NANO_DIGITS = 9;

    private enum Form {
        RAW,
        BIT,
        EPOCH_SECONDS,
        TEXT
    }

    private final Statement statement;
    private final ResultSet result;
    private final Cells cells;
    private final Form[] forms;
    private final ValueParser[] parsers;
    private boolean ended;

    TextReader(MySqlSession session, String query, Schema schema) throws SQLException {
        forms = schema.columns().stream().map(TextReader::form).toArray(Form[]::new);
        parsers = schema.columns().stream()
                .map(column -> new ValueParser(
                        column.kind() == Kind.FLOAT ? ColumnType.of(Kind.DOUBLE) : column.type(), ValueRules.STRICT))
                .toArray(ValueParser[]::new);
        statement = session.statement();
        try {
            statement.setEscapeProcessing(false);
            result = session.client().stream(statement, query);
            cells = session.client().cells(result);
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    private static Form form(Column column) {
        return switch (column.kind()) {
            case TEXT, BINARY -> Form.RAW;
            case BOOLEAN -> MySqlTypes.isBit(column) ? Form.BIT : Form.TEXT;
            case ZONED_TIMESTAMP -> Form.EPOCH_SECONDS;
            default -> Form.TEXT;
        };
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
        cells.startRow();
        for (int column = 0; column < forms.length; column++) {
            Form form = forms[column];
            if (!cells.next(column)) {
                batch.setNull(column);
            } else if (form == Form.TEXT) {
                parsers[column].parse(cells.bytes, cells.from, cells.to, batch, column);
            } else if (form == Form.RAW) {
                batch.setBytes(column, cells.bytes, cells.from, cells.to - cells.from);
            } else if (form == Form.BIT) {
                // An expression on a bit gives a digit, where a column gives the bit itself.
                batch.setLong(column, cells.bytes[cells.to - 1] & 1);
            } else {
                readEpochSeconds(batch, column);
            }
        }
        batch.endRow();
    }

    /** The first TIMESTAMP is a second after the epoch, so zero stands for the zero date. */
    private void readEpochSeconds(RowBatch batch, int column) {
        byte[] text = cells.bytes;
        int at = cells.from;
        long seconds = 0;
        for (; at < cells.to && text[at] != '.'; at++) {
            seconds = seconds * 10 + (text[at] - '0');
        }
        int nanos = 0;
        for (int digit = 1; digit <= NANO_DIGITS; digit++) {
            nanos = nanos * 10 + (at + digit < cells.to ? text[at + digit] - '0' : 0);
        }
        batch.setTimestamp(column, seconds == 0 && nanos == 0 ? Special.ZERO_DATE : seconds, nanos);
    }

    @Override
    public void close() throws IOException {
        try (statement) {
            if (!ended && !statement.isClosed()) {
                // The driver would otherwise read all the rest.
                statement.cancel();
            }
        } catch (SQLException e) {
            if (e.getErrorCode() != MySqlErrors.INTERRUPTED) {
                throw new IOException(e);
            }
        }
    }
}
