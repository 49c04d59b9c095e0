package io.ladle.database.mysql;

import io.ladle.database.Catalog;
import io.ladle.database.Estimate;
import io.ladle.database.KeySupply;
import io.ladle.database.OpenWriters;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSource;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTypes;
import io.ladle.database.jdbc.Splitter;
import io.ladle.database.jdbc.UserSql;
import io.ladle.row.Column;
import io.ladle.row.Kind;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Streams the server's text. Connections share no snapshot, so only a primary key divides a table. */
final class MySqlSource extends JdbcSource {
    /** Below this, statistics are too rough to divide by and counting is quick. */
    private static final long ROWS_WORTH_GUESSING = 100_000;

    private static final Pattern LARGE_TYPE = Pattern.compile("(medium|long)(blob|text)|json");
    private static final Pattern ORDERED = Pattern.compile("\\bORDER\\s+BY\\b", Pattern.CASE_INSENSITIVE);
    private static final Pattern LIMITED = Pattern.compile("\\b(LIMIT|FETCH)\\b", Pattern.CASE_INSENSITIVE);

    private final MySqlSession mysql;

    MySqlSource(MySqlSession session, JdbcSyntax syntax, JdbcTypes types, Catalog catalog) {
        super(session, syntax, types, catalog);
        this.mysql = session;
    }

    @Override
    public Snapshot snapshot(List<Selection> selections) throws SQLException {
        join(Snapshot.UNSHARED);
        session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        session.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        for (Selection selection : selections) {
            if (selection.origin() instanceof Selection.FromTable from) {
                // The table's metadata lock then keeps TRUNCATE and ALTER TABLE out.
                session.execute("SELECT 1 FROM " + syntax.quote(from.table().name()) + " LIMIT 0");
            }
        }
        return Snapshot.UNSHARED;
    }

    @Override
    public Estimate estimate(Selection selection) throws SQLException {
        if (!(selection.origin() instanceof Selection.FromTable from)) {
            return Estimate.UNKNOWN;
        }
        Estimate whole = session
                .list(
                        """
                SELECT table_rows, data_length FROM information_schema.tables
                WHERE table_schema = ? AND table_name = ? AND table_rows IS NOT NULL""",
                        row -> new Estimate(row.getLong(1), row.getLong(2)),
                        from.table().name().schema(),
                        from.table().name().name())
                .stream()
                .findFirst()
                .orElse(Estimate.UNKNOWN);
        if (whole.rows() < ROWS_WORTH_GUESSING) {
            whole = withLargeValues(whole, from.table(), selection.columns());
        }
        if (whole.rows() <= 0 || selection.conditions().isEmpty()) {
            return whole;
        }
        long rows = Math.min(
                whole.rows(),
                session.list("EXPLAIN SELECT 1 " + from(selection), row -> row.getLong("rows"))
                        .get(0));
        return new Estimate(rows, whole.bytes() / whole.rows() * rows);
    }

    /** Statistics lag behind a table of few rows, however large those are, so the first rows are measured. */
    private Estimate withLargeValues(Estimate listed, Table table, List<String> selected) throws SQLException {
        String lengths = table.schema().columns().stream()
                .filter(column -> selected.isEmpty() || selected.contains(column.name()))
                .filter(column -> LARGE_TYPE.matcher(column.databaseType()).lookingAt())
                .map(column -> "COALESCE(LENGTH(" + syntax.quote(column.name()) + "), 0)")
                .collect(Collectors.joining(" + "));
        if (lengths.isEmpty() || !listed.isKnown()) {
            return listed;
        }
        Estimate sample = session.list(
                        "SELECT COUNT(*), SUM(bytes) FROM (SELECT %s AS bytes FROM %s LIMIT 8) sample"
                                .formatted(lengths, syntax.quote(table.name())),
                        row -> new Estimate(row.getLong(1), row.getLong(2)))
                .get(0);
        long rows = Math.max(listed.rows(), sample.rows());
        return new Estimate(rows, Math.max(listed.bytes(), sample.bytes() / Math.max(1, sample.rows()) * rows));
    }

    /** InnoDB counts by reading the whole table, which would take a sixth as long as the import. */
    @Override
    protected Splitter splitter(Snapshot snapshot) {
        return new Splitter(this, snapshot) {
            @Override
            protected long rowsToDivide(Selection selection) throws SQLException {
                long guess =
                        selection.conditions().isEmpty() ? estimate(selection).rows() : 0;
                return guess < ROWS_WORTH_GUESSING ? super.rowsToDivide(selection) : guess;
            }
        };
    }

    @Override
    public RowReader read(String query, Schema schema) throws SQLException {
        return TextRows.read(mysql, exactly(new InstantBounds(mysql).prepare(query), schema), schema);
    }

    /** The server would print a FLOAT with six digits, and a TIMESTAMP on a clock that may show an hour twice. */
    private String exactly(String query, Schema schema) {
        if (schema.columns().stream()
                .noneMatch(column -> column.kind() == Kind.FLOAT || column.kind() == Kind.ZONED_TIMESTAMP)) {
            return query;
        }
        String columns = schema.columns().stream()
                .map(column -> switch (column.kind()) {
                    case FLOAT -> syntax.quote(column.name()) + " + 0E0";
                    case ZONED_TIMESTAMP ->
                        "COALESCE(UNIX_TIMESTAMP(%1$s), IF(%1$s IS NULL, NULL, 0))"
                                .formatted(syntax.quote(column.name()));
                    default -> syntax.quote(column.name());
                })
                .collect(Collectors.joining(", "));
        // MariaDB ignores the order of a nested query that has no limit.
        UserSql inner = syntax.parse(query);
        String limit = inner.mentions(ORDERED) && !inner.mentions(LIMITED) ? " LIMIT 18446744073709551615" : "";
        return "SELECT " + columns + " FROM (" + inner.text() + limit + ") ladle_exact";
    }

    @Override
    public Instant now() throws SQLException {
        return session.list(
                        "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))",
                        row -> Instant.EPOCH.plusNanos(row.getLong(1) * 1000))
                .get(0);
    }

    @Override
    public Optional<ZoneId> zone() throws SQLException {
        mysql.useServersZone();
        return offsetFrom("SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())");
    }

    @Override
    protected String identifyServer() throws SQLException {
        return Replication.of(session).toString();
    }

    @Override
    public boolean holdsDataOf(String other) throws SQLException {
        return Replication.parse(server()).sharesDataWith(Replication.parse(other));
    }

    /** MySQL answers from statistics that may be a day old, so only MariaDB's counter is evidence. */
    @Override
    public KeySupply keySupply(Table table, Column key) throws SQLException {
        if (!mysql.server().isMariaDb() || !table.identityColumns().contains(key.name())) {
            return KeySupply.UNKNOWN;
        }
        List<String> next =
                session.strings("""
                SELECT auto_increment FROM information_schema.tables
                WHERE table_schema = ? AND table_name = ? AND auto_increment BETWEEN 1 AND 9223372036854775807""", table.name().schema(), table.name().name());
        return next.isEmpty() ? KeySupply.UNKNOWN : KeySupply.counting(Long.parseLong(next.get(0)));
    }

    @Override
    public boolean repeatsReads() {
        return true;
    }

    @Override
    public OpenWriters awaitWriters(Selection selection, Column key, Duration patience) throws SQLException {
        return new InnoDbWriters(session).await(patience);
    }
}
