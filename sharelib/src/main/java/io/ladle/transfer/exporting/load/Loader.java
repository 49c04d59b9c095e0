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
    public record Recipient(Schema columns, Opener opener) {
        /** The columns of a table, with its ordinal if it has one. */
        public static Recipient staging(Database database, Table table, Schema mapped) {
            List<Column> columns = new ArrayList<>(mapped.columns());
            // Some databases have only decimals, whose unscaled form is not always a long.
            StagedRows.ordinalOf(table).ifPresent(ordinal -> columns.add(ordinal.withType(ColumnType.of(Kind.BIGINT))));
            return table(database, table, new Schema(columns));
        }

        public static Recipient table(Database database, Table table, Schema columns) {
            return new Recipient(columns, () -> database.sink().load(table, columns));
        }
    }

    /** The files of the parts. */
    public List<MappedFile> files() {
        return parts.stream().map(Part::file).distinct().toList();
    }

    public Loaded load(Database database, Recipient recipient, Granularity granularity, Rejects rejects)
            throws IOException, SQLException {
        int threads = granularity == Granularity.IN_BULK ? parsers : 1;
        try (ParserPool pool = new ParserPool(parts, threads, recipient.columns(), conf, rejects)) {
            long written = granularity == Granularity.IN_BULK
                    ? inBulk(pool, recipient)
                    : inPieces(pool, database, recipient, rejects);
            return new Loaded(written, pool.records(), rejects.list(), 0, "");
        }
    }

    private long inBulk(ParserPool pool, Recipient recipient) throws IOException, SQLException {
        try (RowWriter writer = recipient.opener().open()) {
            for (ParserPool.Filled filled = pool.take(); filled != null; filled = pool.take()) {
                meter.advance(filled.batch().size(), filled.bytes());
                writer.write(filled.batch());
                pool.recycle(filled.batch());
            }
            return writer.finish();
        }
    }

    private long inPieces(ParserPool pool, Database database, Recipient recipient, Rejects rejects)
            throws IOException, SQLException {
        database.publisher().transactions().checkConstraintsNow();
        Bisection bisection = new Bisection(database, recipient.columns(), rejects);
        long written = 0;
        for (ParserPool.Filled filled = pool.take(); filled != null; ) {
            Group group = new Group(recipient);
            for (; filled != null && group.bytes < GROUP_BYTES; filled = pool.take()) {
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
        private final Recipient recipient;
        private final RowBatch piece;
        private final List<Row> rows = new ArrayList<>();
        private long bytes;
        private long written;

        private record Row(ParserPool.Filled filled, int index) {}

        Group(Recipient recipient) {
            this.recipient = recipient;
            this.piece = new RowBatch(recipient.columns());
        }

        void add(ParserPool.Filled filled) {
            IntStream.range(0, filled.batch().size()).forEach(index -> rows.add(new Row(filled, index)));
            bytes += filled.batch().heap().length;
        }

        @Override
        public void apply(int from, int to) throws IOException, SQLException {
            try (RowWriter writer = recipient.opener().open()) {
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
            ParserPool.Filled filled = rows.get(row).filled();
            return filled.file().ordinal(filled.batch().positionAt(rows.get(row).index()));
        }
    }
}
