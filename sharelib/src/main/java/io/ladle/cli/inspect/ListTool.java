package io.ladle.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.cli.Call;
import io.ladle.cli.Tool;
import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.database.Catalog;
import io.ladle.database.TableName;
import io.ladle.store.Json;
import io.ladle.transfer.Report;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints names from a database's catalog, one to a line. */
public abstract sealed class ListTool implements Tool {
    @Mixin
    ConnectionFlags connection;

    abstract List<String> names(Catalog catalog) throws SQLException;

    @Override
    public final Report run(Call call) throws IOException {
        List<String> names = connection.connector(call).use(database -> names(database.catalog()));
        ObjectNode data = Json.object().put("count", names.size());
        names.forEach(data.putArray("names")::add);
        return new Report(String.join("\n", names), data);
    }

    @Command(name = "list-databases", description = "List a server's databases.")
    public static final class Databases extends ListTool {
        @Override
        List<String> names(Catalog catalog) throws SQLException {
            return catalog.databases();
        }
    }

    @Command(name = "list-tables", description = "List the tables of a schema.")
    public static final class Tables extends ListTool {
        @Override
        List<String> names(Catalog catalog) throws SQLException {
            return catalog.tables().stream().map(TableName::name).toList();
        }
    }
}
