package io.ladle.database.jdbc;

import io.ladle.database.RepeatedKeys;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The database compares the keys. Values are compared here, since not every type has an exact equality in SQL. */
public class JdbcRepeatedKeys implements RepeatedKeys {
    private static final int FETCH_ROWS = 100;

    protected final Session session;
    protected final JdbcSyntax syntax;
    protected final StagedSql sql;

    public JdbcRepeatedKeys(Session session, JdbcSyntax syntax) {
        this.session = session;
        this.syntax = syntax;
        this.sql = new StagedSql(syntax);
    }

    @Override
    public boolean exist(StagedRows rows, List<String> keys) throws SQLException {
        String query = "SELECT COUNT(*) FROM (SELECT 1 AS one %s GROUP BY %s HAVING COUNT(*) > 1) d"
                .formatted(withKeys(rows, keys), syntax.quote(keys));
        return StagedSql.number(session, query) > 0;
    }

    @Override
    public Optional<Conflict> conflict(StagedRows rows, List<String> keys) throws SQLException {
        String query = """
                SELECT * FROM (
                  SELECT %1$s, %2$s AS ladle_at,
                    DENSE_RANK() OVER (ORDER BY %3$s) AS ladle_key, COUNT(*) OVER (PARTITION BY %3$s) AS ladle_copies
                  %4$s) d
                WHERE ladle_copies > 1 ORDER BY ladle_key, ladle_at
                """.formatted(
                        syntax.quote(rows.columns().names()),
                        rows.ordinal().isPresent() ? sql.ordinal(rows) : "0",
                        syntax.quote(keys),
                        withKeys(rows, keys));
        try (Statement statement = session.statement()) {
            statement.setFetchSize(FETCH_ROWS);
            ResultSet result = statement.executeQuery(query);
            Seen previous = new Seen(List.of(), 0, 0);
            while (result.next()) {
                Seen row = read(result, rows.columns());
                if (row.keyRank() == previous.keyRank() && !row.values().equals(previous.values())) {
                    List<String> key = keys.stream()
                            .map(name -> row.values()
                                    .get(rows.columns().indexOf(name))
                                    .orElseThrow())
                            .toList();
                    return Optional.of(new Conflict(
                            key, rows.ordinal().isPresent() ? List.of(previous.ordinal(), row.ordinal()) : List.of()));
                }
                previous = row;
            }
            return Optional.empty();
        }
    }

    private record Seen(List<Optional<String>> values, long ordinal, long keyRank) {}

    private static Seen read(ResultSet result, Schema columns) throws SQLException {
        List<Optional<String>> values = new ArrayList<>();
        for (int index = 1; index <= columns.width(); index++) {
            values.add(
                    columns.column(index - 1).kind() == Kind.BINARY
                            ? Optional.ofNullable(result.getBytes(index)).map(HexFormat.of()::formatHex)
                            : Optional.ofNullable(result.getString(index)));
        }
        return new Seen(values, result.getLong(columns.width() + 1), result.getLong(columns.width() + 2));
    }

    @Override
    public long keepLast(StagedRows rows, List<String> keys) throws SQLException {
        long deleted = 0;
        for (Table table : rows.tables()) {
            deleted += StagedSql.change(session, deletion(table, sql.ordinal(rows), superseded(rows, keys)));
        }
        return deleted;
    }

    /** Deletes the rows whose ordinals a query gives. */
    protected String deletion(Table table, String ordinal, String query) {
        return "DELETE FROM " + syntax.quote(table.name()) + " WHERE " + ordinal + " IN (" + query + ")";
    }

    private String superseded(StagedRows rows, List<String> keys) {
        return """
                SELECT %1$s FROM (
                  SELECT %1$s, ROW_NUMBER() OVER (PARTITION BY %2$s ORDER BY %1$s DESC) AS ladle_rank %3$s) d
                WHERE ladle_rank > 1
                """.formatted(sql.ordinal(rows), syntax.quote(keys), withKeys(rows, keys));
    }

    private String withKeys(StagedRows rows, List<String> keys) {
        return "FROM " + sql.relation(rows) + " s WHERE " + sql.each(keys, "# IS NOT NULL", " AND ");
    }
}
