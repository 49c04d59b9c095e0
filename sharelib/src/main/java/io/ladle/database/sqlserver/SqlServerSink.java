package io.ladle.database.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import io.ladle.database.ConnectionSettings;
import io.ladle.database.Table;
import io.ladle.database.jdbc.ColumnMapping;
import io.ladle.database.jdbc.JdbcSink;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcWriter;
import io.ladle.database.jdbc.Mappings;
import io.ladle.database.jdbc.Session;
import io.ladle.row.BadValueException;
import io.ladle.row.Column;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.row.UsageException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Loads with bulk copy, unless the table could drop rows. Bulk copy reports no count, so those tables get INSERTs. */
final class SqlServerSink extends JdbcSink {
    private static final String MAY_DROP_ROWS = """
            SELECT 1 FROM sys.objects o WHERE o.object_id = OBJECT_ID(?) AND (o.type <> 'U'
                OR EXISTS (SELECT 1 FROM sys.indexes i WHERE i.object_id = o.object_id AND i.ignore_dup_key = 1)
                OR EXISTS (SELECT 1 FROM sys.triggers t WHERE t.parent_id = o.object_id AND t.is_instead_of_trigger = 1))""";

    private static final String CODE_PAGES = """
            SELECT name, CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int) FROM sys.columns
            WHERE object_id = OBJECT_ID(?) AND collation_name IS NOT NULL""";

    private static final Set<String> NOT_FOR_BULK_COPY =
            Set.of("sql_variant", "geometry", "geography", "hierarchyid", "json", "vector");
    private static final int UTF_8_CODE_PAGE = 65001;

    private final SqlServerTypes sqlServerTypes;

    SqlServerSink(Session session, JdbcSyntax syntax, SqlServerTypes types) {
        super(session, syntax, types);
        sqlServerTypes = types;
    }

    @Override
    public RowWriter load(Table table, Schema columns) throws SQLException {
        SQLServerBulkCopyOptions options = options(session.settings());
        List<ColumnMapping.Check> checks = checks(table, columns);
        String name = syntax.quote(table.name());
        if (columns.columns().stream().noneMatch(column -> NOT_FOR_BULK_COPY.contains(column.databaseType()))
                && session.strings(MAY_DROP_ROWS, name).isEmpty()) {
            return new BulkWriter(new BulkRows(columns, checks), rows -> copy(name, options, rows));
        }
        List<ColumnMapping.Writer> writers = IntStream.range(0, columns.width())
                .mapToObj(index -> types.mapping(columns.column(index))
                        .checking(checks.get(index))
                        .writer())
                .toList();
        return new IdentityInsert(session, syntax, table, columns)
                .around(new JdbcWriter(
                        session.prepare(insertInto(table, columns) + " " + values(columns)),
                        writers,
                        columns.columns().stream().mapToInt(Column::jdbcType).toArray()));
    }

    /** Each default of the driver's would lose something: constraints, triggers, identities, NULLs, or a long load. */
    static SQLServerBulkCopyOptions options(ConnectionSettings settings) throws SQLException {
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setCheckConstraints(true);
        options.setFireTriggers(true);
        options.setKeepIdentity(true);
        options.setKeepNulls(true);
        options.setBulkCopyTimeout(0);
        Optional<String> hints = settings.option("table-hints");
        if (hints.filter(hint -> !hint.strip().equalsIgnoreCase("TABLOCK")).isPresent()) {
            throw new UsageException("An export takes only --table-hints TABLOCK, and got " + hints.get() + ".");
        }
        options.setTableLock(hints.isPresent());
        return options;
    }

    private void copy(String table, SQLServerBulkCopyOptions options, BulkRows rows) throws SQLException {
        // INSERT BULK is not among the statements that start an implicit transaction, and would commit by itself.
        session.connection().setSavepoint();
        try (SQLServerBulkCopy copy = new SQLServerBulkCopy(session.connection())) {
            copy.setBulkCopyOptions(options);
            copy.setDestinationTableName(table);
            for (int ordinal : rows.getColumnOrdinals()) {
                copy.addColumnMapping(ordinal, rows.getColumnName(ordinal));
            }
            copy.writeToServer(rows);
        }
    }

    private List<ColumnMapping.Check> checks(Table table, Schema columns) throws SQLException {
        Map<String, Integer> codePages = session
                .list(CODE_PAGES, row -> Map.entry(row.getString(1), row.getInt(2)), syntax.quote(table.name()))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return columns.columns().stream()
                .map(column -> SqlServerTypes.hasCodePage(column)
                        ? characters(codePages.getOrDefault(column.name(), UTF_8_CODE_PAGE))
                        : sqlServerTypes.check(column))
                .toList();
    }

    /** A character that a column's code page lacks would become a question mark. */
    static ColumnMapping.Check characters(int codePage) {
        if (codePage == UTF_8_CODE_PAGE) {
            return ColumnMapping.Check.NONE;
        }
        // Java's Cp874 and Cp932 to Cp950 are IBM's.
        CharsetEncoder encoder = Charset.forName((codePage > 850 && codePage < 1000 ? "MS" : "Cp") + codePage)
                .newEncoder();
        return (batch, row, column) -> {
            String text = Mappings.textAt(batch, row, column);
            boolean ascii = text.length() == batch.lengthAt(row, column);
            if (!ascii && !encoder.canEncode(text)) {
                throw new BadValueException(
                        row,
                        column,
                        text,
                        "has a character that code page " + codePage + " lacks. Load it into an nvarchar.");
            }
        };
    }
}
