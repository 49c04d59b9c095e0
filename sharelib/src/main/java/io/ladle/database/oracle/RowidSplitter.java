package io.ladle.database.oracle;

import io.ladle.database.Selection;
import io.ladle.database.Shares;
import io.ladle.database.Snapshot;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.jdbc.JdbcSource;
import io.ladle.database.jdbc.KeyRanges;
import io.ladle.database.jdbc.Session;
import io.ladle.database.jdbc.SplitKey;
import io.ladle.database.jdbc.Splitter;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Cuts a heap table at ROWIDs from a sample of its blocks. That needs no grant on the DBA views, and as the ranges meet
 * and the outer ones are open, a poor sample costs only balance.
 */
final class RowidSplitter extends Splitter {
    private static final SplitKey ROWID =
            new SplitKey("ROWID", new Column("ROWID", ColumnType.of(Kind.BIGINT), false, "ROWID", Types.ROWID, ""));

    private static final double BLOCKS_TO_SAMPLE = 2000;
    private static final long FEWEST_BLOCKS = 256;

    private static final String BLOCKS = """
            SELECT blocks FROM all_tables
            WHERE owner = ? AND table_name = ? AND iot_type IS NULL AND temporary = 'N' AND blocks IS NOT NULL
              AND table_name NOT IN (SELECT table_name FROM all_external_tables WHERE owner = ?)""";

    private final Session session;

    RowidSplitter(JdbcSource source, Session session, Snapshot snapshot) {
        super(source, snapshot);
        this.session = session;
    }

    @Override
    protected Optional<Shares> byStorage(Selection selection, Table table, int shares) throws SQLException {
        TableName name = table.name();
        List<Long> blocks = session.list(BLOCKS, row -> row.getLong(1), name.schema(), name.name(), name.schema());
        if (blocks.isEmpty() || blocks.get(0) < FEWEST_BLOCKS) {
            return Optional.empty();
        }
        double percent = Math.max(0.000001, Math.min(50, 100 * BLOCKS_TO_SAMPLE / blocks.get(0)));
        List<String> ends = session.strings(String.format(Locale.ROOT, """
            SELECT ROWIDTOCHAR(MAX(place)) FROM (
                SELECT ROWID AS place, NTILE(%d) OVER (ORDER BY ROWID) AS tile FROM %s SAMPLE BLOCK (%.6f))
            GROUP BY tile ORDER BY tile""", shares, syntax.quote(name), percent));
        if (ends.size() < shares) {
            return Optional.empty();
        }
        List<String> cuts = ends.subList(0, shares - 1).stream()
                .map(end -> "CHARTOROWID(" + syntax.string(end) + ")")
                .toList();
        return Optional.of(shares(selection, KeyRanges.conditions(ROWID, cuts), "ROWID ranges under one snapshot"));
    }
}
