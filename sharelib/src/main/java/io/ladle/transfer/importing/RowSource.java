package io.ladle.transfer.importing;

import io.ladle.database.Database;
import io.ladle.database.Selection;
import io.ladle.database.Table;
import io.ladle.row.Schema;
import io.ladle.store.Digests;
import io.ladle.transfer.Extract;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows to import, in the user's words.
 *
 * @param columns empty for all
 */
public record RowSource(
        Origin origin,
        List<String> columns,
        @Nullable String where,
        @Nullable String splitBy,
        @Nullable String boundaryQuery) {

    /** A table or a query. */
    public sealed interface Origin {}

    public record OfTable(String name) implements Origin {}

    public record OfQuery(String sql) implements Origin {}

    public static RowSource ofTable(String name) {
        return new RowSource(new OfTable(name), List.of(), null, null, null);
    }

    /** Looks the names up. */
    public Extract resolve(Database database) throws SQLException {
        Table table = null;
        Selection all;
        Schema available;
        String identity;
        if (origin instanceof OfQuery query) {
            all = Selection.ofQuery(query.sql());
            available = database.catalog().describe(all);
            identity = "query " + digest(query.sql());
        } else {
            table = database.catalog().table(((OfTable) origin).name());
            all = Selection.of(table);
            available = table.schema();
            identity = table.name().toString();
        }
        Schema schema = columns.isEmpty() ? available : available.select(columns);
        Selection selection = columns.isEmpty() ? all : all.columns(schema.names());
        if (where != null) {
            selection = selection.where(where);
            identity += " filtered by " + digest(where);
        }
        String catalog = Objects.requireNonNullElse(database.connection().getCatalog(), "");
        return new Extract(selection, schema, available, table, catalog + "/" + identity);
    }

    /** SQL is not stored, since it may hold a secret. Laying it out anew does not make it another query. */
    private static String digest(String sql) {
        return Digests.of(sql.strip().replaceAll("\\s+", " "));
    }
}
