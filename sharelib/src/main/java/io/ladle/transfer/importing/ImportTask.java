package io.ladle.transfer.importing;

import io.ladle.database.Database;
import io.ladle.database.Snapshot;
import io.ladle.row.BadValueException;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import io.ladle.transfer.task.Task;
import io.ladle.transfer.task.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Copies one share of the rows into files.
 *
 * @param key the columns that name a row in an error; may be empty
 * @param directory where the files go
 */
record ImportTask(
        List<Piece> pieces,
        Snapshot snapshot,
        Schema schema,
        List<String> key,
        Layout layout,
        Path directory,
        long largestFile)
        implements Task<Output> {

    /** A query, and which of its rows to keep if not all. */
    record Piece(String query, @Nullable Arrivals arrivals) implements Serializable {}

    @Override
    public Output run(TaskContext context) throws IOException {
        return context.connector().use(database -> {
            database.source().join(snapshot);
            return copy(database, context);
        });
    }

    /** Does the work on a connection that sees the snapshot already. */
    Output copy(Database database, TaskContext context) throws IOException, SQLException {
        RowBatch batch = new RowBatch(schema);
        long rowsRead = 0;
        try (TaskFiles files = new TaskFiles(this, context)) {
            for (Piece piece : pieces) {
                try (RowReader reader = open(piece, database)) {
                    while (read(reader, batch, rowsRead)) {
                        files.write(batch, rowsRead);
                        rowsRead += batch.size();
                        context.advance(batch.size(), batch.bytes());
                    }
                }
            }
            return files.finish(rowsRead);
        }
    }

    private RowReader open(Piece piece, Database database) throws SQLException {
        RowReader reader = database.source().read(piece.query(), schema);
        Arrivals arrivals = piece.arrivals();
        return arrivals == null ? reader : arrivals.filter(reader, schema);
    }

    private boolean read(RowReader reader, RowBatch batch, long rowsBefore) throws IOException {
        try {
            return reader.read(batch);
        } catch (BadValueException e) {
            throw placed(e, "row " + (rowsBefore + e.row() + 1) + " of its split");
        }
    }

    /** @param rowsBefore how many rows of the split came before the one with the bad value */
    FailureException placed(BadValueException error, RowBatch batch, long rowsBefore) {
        return placed(error, nameRow(batch, error.row(), rowsBefore));
    }

    private String nameRow(RowBatch batch, int row, long rowsBefore) {
        List<String> naming = key.isEmpty() ? List.of(schema.column(0).name()) : key;
        String values = naming.stream()
                .map(name -> {
                    int column = schema.indexOf(name);
                    return name + " = "
                            + (batch.isNull(row, column)
                                    ? "NULL"
                                    : BadValueException.quote(Values.text(batch, row, column)));
                })
                .collect(Collectors.joining(", "));
        return key.isEmpty() ? "row " + (rowsBefore + 1) + " of its split, where " + values : "the row where " + values;
    }

    private FailureException placed(BadValueException error, String row) {
        return new FailureException(
                "Column " + schema.column(error.column()).name() + " in " + row + ": " + error.getMessage(), error);
    }
}
