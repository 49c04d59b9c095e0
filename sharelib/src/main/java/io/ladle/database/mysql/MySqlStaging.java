package io.ladle.database.mysql;

import io.ladle.database.Catalog;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.jdbc.JdbcStaging;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTransactions;
import io.ladle.database.jdbc.Session;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** InnoDB tables beside the target. A temporary table will not do: MySQL cannot use one twice in a statement. */
final class MySqlStaging extends JdbcStaging {
    MySqlStaging(Session session, JdbcSyntax syntax, Catalog catalog, JdbcTransactions transactions) {
        super(session, syntax, catalog, transactions);
    }

    /** Servers that replicate with GTIDs refuse CREATE TABLE AS SELECT. */
    @Override
    protected String creation(TableName staging, Table target, Schema columns, Lifetime lifetime) throws SQLException {
        Map<String, String> declared = session
                .list(
                        """
                SELECT column_name, CONCAT(column_type, COALESCE(CONCAT(' COLLATE ', collation_name), ''))
                FROM information_schema.columns WHERE table_schema = ? AND table_name = ?""",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        target.name().schema(),
                        target.name().name())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        String definitions = columns.names().stream()
                .map(name -> syntax.quote(name) + " " + declared.get(name) + " NULL")
                .collect(Collectors.joining(", "));
        return "CREATE TABLE %s (%s, %s BIGINT) ENGINE = InnoDB"
                .formatted(syntax.quote(staging), MySqlSyntax.requireHarmless(definitions), StagedRows.ORDINAL);
    }

    @Override
    public void index(Table staging) throws SQLException {
        if (session.strings(
                        "SELECT index_name FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? AND column_name = ?",
                        staging.name().schema(),
                        staging.name().name(),
                        StagedRows.ORDINAL)
                .isEmpty()) {
            session.execute(
                    "CREATE INDEX %1$s ON %2$s (%1$s)".formatted(StagedRows.ORDINAL, syntax.quote(staging.name())));
        }
    }

    @Override
    protected String firstRows(int count) {
        return "LIMIT " + count;
    }

    @Override
    public List<TableName> list(TableName target) throws SQLException {
        return session.list(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND LOCATE(?, table_name) = 1",
                row -> target.sibling(row.getString(1)),
                target.schema(),
                PREFIX);
    }

    @Override
    public void drop(TableName staging) throws SQLException {
        session.execute("SET @ladle_wait = @@lock_wait_timeout, lock_wait_timeout = 5");
        try {
            session.execute("DROP TABLE IF EXISTS " + syntax.quote(staging));
        } finally {
            session.execute("SET lock_wait_timeout = @ladle_wait");
        }
    }
}
