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
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Divides a table into ranges of pages. A range is asked of the parent and applies to each of its partitions or
 * children, so the parent's grants, policies and pruning hold.
 */
final class HeapSplitter extends PostgresSplitter {
    private static final SplitKey CTID =
            new SplitKey("ctid", new Column("ctid", ColumnType.of(Kind.BIGINT), false, "tid", Types.OTHER, ""));

    /** Planning the selection has locked the partitions that it reads, and only those. */
    private static final String LEAVES = """
            WITH RECURSIVE root AS (SELECT ?::regclass::oid AS member),
            tree AS (SELECT member FROM root UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = member)
            SELECT member,
                   CASE WHEN member IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid())
                        THEN pg_relation_size(member) / current_setting('block_size')::int ELSE 0 END,
                   relkind IN ('r', 'm') AND relam = (SELECT oid FROM pg_am WHERE amname = 'heap')
                       AND has_table_privilege((SELECT member FROM root), 'SELECT'),
                   member <> (SELECT member FROM root)
            FROM tree JOIN pg_class c ON c.oid = member
            WHERE relkind <> 'p'""";

    private final Server server;

    private record Leaf(String oid, long pages, boolean hasCtid, boolean isChild) {}

    HeapSplitter(PostgresSource source, Snapshot snapshot, Session session, Server server) {
        super(source, snapshot, session);
        this.server = server;
    }

    @Override
    protected Optional<Shares> byStorage(Selection selection, Table table, int shares) throws SQLException {
        // Before 14, each range would scan the whole table.
        if (!server.isAtLeast(1400)) {
            return Optional.empty();
        }
        List<Leaf> leaves = session.list(
                LEAVES,
                row -> new Leaf(row.getString(1), row.getLong(2), row.getBoolean(3), row.getBoolean(4)),
                syntax.quote(table.name()));
        long[] pages = leaves.stream().mapToLong(Leaf::pages).toArray();
        List<String> cuts = LongStream.of(pageCuts(pages, shares))
                .mapToObj(page -> "'(" + page + ",0)'")
                .toList();
        // Too few pages to go round cost little to divide by a key.
        if (cuts.size() < shares - 1 || !leaves.stream().allMatch(Leaf::hasCtid)) {
            return Optional.empty();
        }
        Selection known = selection;
        if (leaves.stream().anyMatch(Leaf::isChild)) {
            // ATTACH PARTITION does not wait for our lock, and only the readers that start later would see its rows.
            known = selection.where(
                    leaves.stream().map(Leaf::oid).collect(Collectors.joining(",", "tableoid = ANY ('{", "}')")));
        }
        return Optional.of(shares(known, KeyRanges.conditions(CTID, cuts), "ctid ranges under one snapshot"));
    }

    /** The page numbers, ascending, below which lie even parts of all the leaves' pages together. */
    static long[] pageCuts(long[] leafPages, int shares) {
        long total = LongStream.of(leafPages).sum();
        long longest = LongStream.of(leafPages).max().orElse(0);
        return LongStream.of(KeyRanges.ranks(total, total, shares))
                .map(pagesBelow -> firstPageWith(pagesBelow, leafPages, longest))
                .filter(page -> page < longest)
                .distinct()
                .toArray();
    }

    private static long firstPageWith(long pagesBelow, long[] leafPages, long longest) {
        long low = 0;
        long high = longest;
        while (low < high) {
            long page = (low + high) / 2;
            if (LongStream.of(leafPages).map(pages -> Math.min(pages, page)).sum() < pagesBelow) {
                low = page + 1;
            } else {
                high = page;
            }
        }
        return low;
    }
}
