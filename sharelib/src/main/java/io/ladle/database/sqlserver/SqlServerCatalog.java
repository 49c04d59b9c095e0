package io.ladle.database.sqlserver;

import io.ladle.database.Selection;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.jdbc.JdbcCatalog;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTypes;
import io.ladle.database.jdbc.Session;
import io.ladle.row.Column;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The driver's metadata, with the types that a query shows: there, an alias type has the name of its base type. */
final class SqlServerCatalog extends JdbcCatalog {
    SqlServerCatalog(Session session, JdbcSyntax syntax, JdbcTypes types) {
        super(session, syntax, types);
    }

    @Override
    public Optional<Table> find(TableName name) throws SQLException {
        Optional<Table> found = super.find(name);
        if (found.isEmpty()) {
            return found;
        }
        Table table = found.get();
        Schema described = describe(syntax.select(Selection.of(table), ""));
        List<Column> columns = new ArrayList<>();
        Set<String> generated = new HashSet<>(table.generatedColumns());
        for (int index = 0; index < described.width(); index++) {
            Column listed = table.schema().column(index);
            Column typed = described.column(index);
            columns.add(new Column(
                    listed.name(),
                    typed.type(),
                    listed.nullable(),
                    typed.databaseType(),
                    typed.jdbcType(),
                    listed.comment()));
            if (SqlServerTypes.isRowVersion(typed)) {
                generated.add(listed.name());
            }
        }
        return Optional.of(new Table(
                name,
                new Schema(columns),
                table.primaryKey(),
                table.uniqueColumns(),
                Set.copyOf(generated),
                table.identityColumns(),
                table.comment()));
    }

    /** The server looks in the user's own schema, and then in dbo. */
    @Override
    protected List<String> searchPath() throws SQLException {
        return Stream.concat(super.searchPath().stream(), Stream.of("dbo"))
                .distinct()
                .toList();
    }
}
