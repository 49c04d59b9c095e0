package io.ladle.database.postgresql;

import io.ladle.database.Selection;
import io.ladle.database.Shares;
import io.ladle.database.Snapshot;
import io.ladle.database.Table;
import io.ladle.database.jdbc.KeyRanges;
import io.ladle.database.jdbc.Session;
import io.ladle.database.jdbc.SplitKey;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** Divides a table by segment. A ctid is of no use here: it repeats across segments, and need not follow pages. */
final class GreenplumSplitter extends PostgresSplitter {
    private static final SplitKey SEGMENT = new SplitKey(
            "gp_segment_id",
            new Column("gp_segment_id", ColumnType.of(Kind.INTEGER), false, "integer", Types.INTEGER, ""));
    private static final String SEGMENTS =
            "SELECT count(*) FROM gp_segment_configuration WHERE content >= 0 AND role = 'p'";

    GreenplumSplitter(PostgresSource source, Snapshot snapshot, Session session) {
        super(source, snapshot, session);
    }

    @Override
    protected Optional<Shares> byStorage(Selection selection, Table table, int shares) throws SQLException {
        // Views and replicated tables have no such column.
        long segments = session.attempt(() -> {
                    session.execute("SELECT gp_segment_id FROM " + syntax.quote(table.name()) + " LIMIT 0");
                    return session.list(SEGMENTS, row -> row.getLong(1)).get(0);
                })
                .orElse(0L);
        List<String> cuts = LongStream.of(KeyRanges.ranks(segments, segments, shares))
                .mapToObj(rank -> Long.toString(rank - 1))
                .toList();
        return cuts.isEmpty()
                ? Optional.empty()
                : Optional.of(shares(selection, KeyRanges.conditions(SEGMENT, cuts), "segments under one snapshot"));
    }
}
