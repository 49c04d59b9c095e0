package io.ladle.cli;

import io.ladle.cli.flags.ChangeFlags;
import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.cli.flags.RunFlags;
import io.ladle.row.UsageException;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.exporting.Migrate;
import io.ladle.transfer.exporting.MigrateRequest;
import io.ladle.transfer.exporting.load.RejectLimits;
import io.ladle.transfer.exporting.stage.StageName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "migrate", description = "Publish or discard the rows that export --stage-only has staged.")
final class MigrateTool implements Tool {
    @Mixin
    ConnectionFlags connection;

    @Option(names = "--table", paramLabel = "TABLE", description = "The table that the rows were staged for.")
    @Nullable
    String table;

    @Option(names = "--staged", paramLabel = "NAME", description = "The name that the export reported for the rows.")
    String staged = "";

    @Option(names = "--staging-table", paramLabel = "TABLE", description = "The table of yours that holds the rows.")
    @Nullable
    String stagingTable;

    @Option(
            names = "--columns",
            paramLabel = "COLUMN",
            split = ",",
            description = "The columns to publish. Default: those that the export loaded.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--discard", description = "Drop the staged rows, if there are any, and leave the target alone.")
    boolean discard;

    @Mixin
    ChangeFlags changeFlags;

    @Mixin
    RunFlags runFlags;

    @Override
    public Report run(Call call) throws IOException {
        if (table == null) {
            throw new UsageException("--table is missing: give the table that the rows were staged for.");
        }
        MigrateRequest request = new MigrateRequest(
                table,
                staged.isEmpty() ? null : StageName.parse(staged),
                stagingTable,
                ChangeFlags.names(columns),
                changeFlags.change(),
                changeFlags.policy(call, RejectLimits.of(0)));
        Connector connector = connection.connector(call);

        Migrate migrate = new Migrate(request, runFlags.run(call), connector);
        if (runFlags.isDryRun()) {
            return migrate.explain();
        }
        return discard ? migrate.discard() : migrate.publish();
    }
}
