package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.Source;
import io.ladle.row.Column;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.state.PairList;
import io.ladle.state.Span;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The rows of an increment, as the planner's connection sees them in its snapshot. */
record Look(Extract extract, CheckColumn check, Fingerprint fingerprint, Snapshot snapshot, Run run) {
    private static final Pattern UNSTEADY = Pattern.compile(
            "\\b(NOW|CURRENT_(DATE|TIME|TIMESTAMP)|LOCALTIME(STAMP)?|\\w+_TIMESTAMP|CUR(DATE|TIME)|SYS(DATE|TIMESTAMP)"
                    + "|SYS(UTC)?DATETIME(OFFSET)?|GET(UTC)?DATE|RAND(OM)?|NEWID|SYS_GUID|\\w*UUID\\w*)\\b",
            Pattern.CASE_INSENSITIVE);

    /** Sees the rows of a query one by one. */
    interface Visitor {
        void visit(RowBatch batch, int row);
    }

    Source source() {
        return check.database().source();
    }

    Selection rows() {
        return extract.selection();
    }

    Selection rows(Span span) {
        return check.within(rows(), span);
    }

    /** The imported columns, and after them those others. */
    Schema importedAnd(List<Column> others) {
        List<Column> columns = new ArrayList<>(extract.schema().columns());
        others.stream()
                .filter(column -> !extract.schema().names().contains(column.name()))
                .forEach(columns::add);
        return new Schema(columns);
    }

    /** Whether the query's text asks for something that differs each time. */
    boolean isUnsteady() {
        return rows().origin() instanceof Selection.FromQuery query
                && UNSTEADY.matcher(query.sql()).find();
    }

    /** Whether the differences are due to a column that shows the clock, or the like, and not to changed rows. */
    boolean isNoise(Comparison comparison) {
        return !fingerprint.isKeyed() && comparison.differsThroughout(isUnsteady() ? 0 : 2);
    }

    /** Sorted. */
    PairList fingerprints(Span span) throws SQLException, IOException {
        return fingerprints(span, new Schema(fingerprint.columns()), UnaryOperator.identity());
    }

    /** Those of the rows that a filter keeps. Its schema must hold the fingerprint's columns. */
    PairList fingerprints(Span span, RowFilter filter) throws SQLException, IOException {
        return fingerprints(span, filter.schema(), filter::apply);
    }

    void scan(Selection selection, Schema schema, Visitor visitor) throws SQLException, IOException {
        scan(open(selection, schema), schema, visitor);
    }

    private PairList fingerprints(Span span, Schema schema, UnaryOperator<RowReader> filter)
            throws SQLException, IOException {
        Fingerprint.Reader reader = fingerprint.in(schema);
        PairList pairs = new PairList();
        scan(
                filter.apply(open(rows(span), schema)),
                schema,
                (batch, row) -> pairs.add(reader.identity(batch, row), reader.content(batch, row)));
        return pairs.sort();
    }

    private RowReader open(Selection selection, Schema schema) throws SQLException {
        return source().read(source().query(selection.columns(schema.names()), snapshot), schema);
    }

    private void scan(RowReader rows, Schema schema, Visitor visitor) throws IOException {
        try (rows) {
            for (RowBatch batch = new RowBatch(schema); rows.read(batch); ) {
                run.cancellation().check();
                for (int row = 0; row < batch.size(); row++) {
                    visitor.visit(batch, row);
                }
            }
        }
    }
}
