package io.ladle.database.mysql;

import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.jdbc.JdbcCatalog;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTypes;
import io.ladle.database.jdbc.SqlType;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.row.UsageException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the information schema, which says the same through either driver. A database stands in for a schema. */
final class MySqlCatalog extends JdbcCatalog {
    private static final String COLUMNS = """
            SELECT table_name, column_name, column_type, is_nullable, extra, column_comment,
                   CASE WHEN column_type = 'tinyint(1)' THEN 1
                        ELSE COALESCE(character_maximum_length, numeric_precision, 0) END,
                   COALESCE(numeric_scale, datetime_precision, 0)
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""";

    private static final String UNIQUE_KEYS = """
            SELECT index_name, column_name FROM information_schema.statistics
            WHERE table_schema = ? AND table_name = ? AND non_unique = 0 ORDER BY seq_in_index""";

    private static final String TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema = ?";

    private final MySqlSession mysql;

    private record Listed(String table, Column column, String extra) {}

    MySqlCatalog(MySqlSession session, JdbcSyntax syntax, JdbcTypes types) {
        super(session, syntax, types);
        this.mysql = session;
    }

    @Override
    public Optional<Table> find(TableName name) throws SQLException {
        List<Listed> columns = session.list(COLUMNS, this::listed, name.schema(), name.name()).stream()
                .filter(listed -> listed.table().equals(name.name()))
                .toList();
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        Map<String, List<String>> keys = new HashMap<>();
        for (String[] part : session.list(
                UNIQUE_KEYS, row -> new String[] {row.getString(1), row.getString(2)}, name.schema(), name.name())) {
            keys.computeIfAbsent(part[0], index -> new ArrayList<>()).add(part[1]);
        }
        List<String> comment = session.strings(
                "SELECT table_comment FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND table_type <> 'VIEW'",
                name.schema(),
                name.name());
        return Optional.of(new Table(
                name,
                new Schema(columns.stream().map(Listed::column).toList()),
                keys.getOrDefault("PRIMARY", List.of()),
                keys.values().stream()
                        .filter(key -> key.size() == 1 && key.get(0) != null)
                        .map(key -> key.get(0))
                        .collect(Collectors.toSet()),
                withExtra(columns, "(?i).*(VIRTUAL|STORED) GENERATED.*"),
                withExtra(columns, "(?i).*auto_increment.*"),
                comment.isEmpty() ? "" : comment.get(0)));
    }

    private Listed listed(ResultSet row) throws SQLException {
        String declared = row.getString(3);
        ColumnType type = types.typeOf(
                new SqlType(Types.OTHER, declared, (int) Math.min(row.getLong(7), Integer.MAX_VALUE), row.getInt(8)));
        return new Listed(
                row.getString(1),
                new Column(
                        row.getString(2),
                        type,
                        row.getString(4).equals("YES"),
                        declared,
                        jdbcType(type.kind()),
                        row.getString(6)),
                row.getString(5));
    }

    private static int jdbcType(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Types.BIT;
            case SMALLINT -> Types.SMALLINT;
            case INTEGER -> Types.INTEGER;
            case BIGINT -> Types.BIGINT;
            case FLOAT -> Types.REAL;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL, WIDE_DECIMAL -> Types.DECIMAL;
            case TEXT -> Types.VARCHAR;
            case BINARY -> Types.VARBINARY;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case TIMESTAMP, ZONED_TIMESTAMP -> Types.TIMESTAMP;
        };
    }

    private static Set<String> withExtra(List<Listed> columns, String pattern) {
        return columns.stream()
                .filter(listed -> listed.extra().matches(pattern))
                .map(listed -> listed.column().name())
                .collect(Collectors.toSet());
    }

    @Override
    protected List<String> searchPath() {
        return List.of(mysql.server().database());
    }

    @Override
    protected List<String> schemas() throws SQLException {
        return databases();
    }

    @Override
    protected List<String> relations(String schema) throws SQLException {
        if (schema.isEmpty()) {
            throw new UsageException(
                    "The URL names no database. Add one, as in jdbc:mysql://host/sales, or write the table as sales.orders.");
        }
        return session.strings(TABLES, schema);
    }

    @Override
    protected List<String> tables(String schema) throws SQLException {
        return schema.isEmpty()
                ? relations(schema)
                : session.strings(TABLES + " AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')", schema);
    }
}
