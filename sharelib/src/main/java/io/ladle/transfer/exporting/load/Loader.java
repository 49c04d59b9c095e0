package io.ladle.transfer.exporting.load;

import io.ladle.database.Database;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.transfer.exporting.input.MappedFile;
import io.ladle.transfer.exporting.input.Part;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * Writes some parts through one connection, inside its open transaction.
 *
 * @param parsers how many threads may read; with more than one, rows come in no fixed order
 */
public record Loader(List<Part> parts, int parsers, Configuration conf, Meter meter) {
    /** Rows are tried in groups of about this size, since each try costs several round trips. */
    private static final long GROUP_BYTES = 4 << 20;

    /** Counts work done. It may wait, and it ends the load by throwing. */
    public interface Meter {
        void advance(long rows, long bytes);
    }

    /** Opens a writer, as often as it is asked. */
    public interface Opener {
        RowWriter open() throws IOException, SQLException;
    }

    /** @param columns the mapped ones, and then perhaps the ordinal */
    public record Destination(Schema columns, Opener opener) {
        /** The columns of a table, with its ordinal if it has one. */
        public static Destination staging(Database database, Table table, Schema mapped) {
            List<Column> columns = new ArrayList<>(mapped.columns());
            // Some databases have only decimals, whose unscaled form is not always a long.
            StagedRows.ordinalOf(table).ifPresent(ordinal -> columns.add(ordinal.withType(ColumnType.of(Kind.BIGINT))));
            return table(database, table, new Schema(columns));
        }

        public static Destination table(Database database, Table table, Schema columns) {
            return new Destination(columns, () -> database.sink().load(table, columns));
        }
    }

    /** The files of the parts. */
    public List<MappedFile> files() {
        return parts.stream().map(Part::file).distinct().toList();
    }

    public Loaded load(Database database, Destination destination, Care care, Rejects rejects)
            throws IOException, SQLException {
        int threads = care == Care.IN_BULK ? parsers : 1;
        try (Feed feed = new Feed(parts, threads, destination.columns(), conf, rejects)) {
            long written =
                    care == Care.IN_BULK ? inBulk(feed, destination) : inPieces(feed, database, destination, rejects);
            return new Loaded(written, feed.records(), rejects.list(), 0, "");
        }
    }

    private long inBulk(Feed feed, Destination destination) throws IOException, SQLException {
        try (RowWriter writer = destination.opener().open()) {
            for (Feed.Filled filled = feed.take(); filled != null; filled = feed.take()) {
                meter.advance(filled.batch().size(), filled.bytes());
                writer.write(filled.batch());
                feed.recycle(filled.batch());
            }
            return writer.finish();
        }
    }

    private long inPieces(Feed feed, Database database, Destination destination, Rejects rejects)
            throws IOException, SQLException {
        database.publisher().transactions().checkConstraintsNow();
        Bisection bisection = new Bisection(database, destination.columns(), rejects);
        long written = 0;
        for (Feed.Filled filled = feed.take(); filled != null; ) {
            Group group = new Group(destination);
            for (; filled != null && group.bytes < GROUP_BYTES; filled = feed.take()) {
                meter.advance(filled.batch().size(), filled.bytes());
                group.add(filled);
            }
            bisection.run(group, group.rows.size());
            written += group.written;
        }
        return written;
    }

    /** The rows of a few batches. */
    private static final class Group implements Bisection.Rows {
        private final Destination destination;
        private final RowBatch piece;
        private final List<Row> rows = new ArrayList<>();
        private long bytes;
        private long written;

        private record Row(Feed.Filled filled, int index) {}

        Group(Destination destination) {
            this.destination = destination;
            this.piece = new RowBatch(destination.columns());
        }

        void add(Feed.Filled filled) {
            IntStream.range(0, filled.batch().size()).forEach(index -> rows.add(new Row(filled, index)));
            bytes += filled.batch().heap().length;
        }

        @Override
        public void apply(int from, int to) throws IOException, SQLException {
            try (RowWriter writer = destination.opener().open()) {
                for (int at = from; at < to; ) {
                    for (piece.clear(); at < to && !piece.isFull(); at++) {
                        piece.addRow(rows.get(at).filled().batch(), rows.get(at).index());
                    }
                    writer.write(piece);
                }
                written += writer.finish();
            }
        }

        @Override
        public long ordinal(int row) {
            Feed.Filled filled = rows.get(row).filled();
            return filled.file().ordinal(filled.batch().positionAt(rows.get(row).index()));
        }
    }
}
