package io.ladle.transfer.importing;

import io.ladle.database.Database;
import io.ladle.database.Snapshot;
import io.ladle.row.BadValueException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.transfer.dataset.write.PartitionedWriter;
import io.ladle.transfer.dataset.write.RowNames;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WriteSpec;
import io.ladle.transfer.increment.RowFilter;
import io.ladle.transfer.task.Task;
import io.ladle.transfer.task.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies one share of the rows into files. */
record ImportTask(List<Piece> pieces, Snapshot snapshot, RowNames rowNames, WriteSpec spec)
        implements Task<WriteResult> {

    /** A query, and which of its rows to keep if not all. */
    record Piece(String query, @Nullable RowFilter filter) implements Serializable {}

    @Override
    public WriteResult run(TaskContext context) throws IOException {
        return context.connector().use(database -> {
            database.source().join(snapshot);
            return copy(database, context);
        });
    }

    /** Does the work on a connection that sees the snapshot already. */
    WriteResult copy(Database database, TaskContext context) throws IOException, SQLException {
        RowBatch batch = new RowBatch(rowNames.schema());
        long rowsRead = 0;
        try (PartitionedWriter files = new PartitionedWriter(spec, rowNames, context)) {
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
        RowFilter filter = piece.filter();
        if (filter == null) {
            return database.source().read(piece.query(), rowNames.schema());
        }
        return filter.apply(database.source().read(piece.query(), filter.schema()));
    }

    private boolean read(RowReader reader, RowBatch batch, long rowsBefore) throws IOException {
        try {
            return reader.read(batch);
        } catch (BadValueException e) {
            throw rowNames.placed(e, "row " + (rowsBefore + e.row() + 1) + " of its split");
        }
    }
}
