package io.ladle.cli;

import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.cli.flags.FormatFlags;
import io.ladle.cli.flags.HiveFlags;
import io.ladle.row.UsageException;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.hive.HiveTarget;
import io.ladle.transfer.hive.TableCreator;
import io.ladle.transfer.importing.RowSource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "create-hive-table", description = "Create a Hive table with the columns of a database's table.")
final class CreateHiveTableTool implements Tool {
    @Mixin
    ConnectionFlags connection;

    @Option(names = "--table", paramLabel = "NAME", description = "The table or view, in any letter case.")
    @Nullable
    String table;

    @Mixin
    HiveFlags hive;

    @Mixin
    FormatFlags format;

    @Override
    public Report run(Call call) throws IOException {
        if (table == null) {
            throw new UsageException("Give --table.");
        }
        RowSource rows = RowSource.ofTable(table);
        Connector connector = connection.connector(call);
        HiveTarget target =
                hive.target(HiveTarget.Creation.IF_MISSING, format.settings(connector.settings(), call), call);
        if (target.creation() == HiveTarget.Creation.ANEW) {
            throw new UsageException("--drop-and-create-hcatalog-table goes only with import.");
        }
        return TableCreator.create(
                target, connector.use(rows::resolve), call.invocation().identity(), call::note);
    }
}
