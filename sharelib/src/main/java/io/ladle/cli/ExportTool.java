package io.ladle.cli;

import io.ladle.cli.flags.BulkloadProperties;
import io.ladle.cli.flags.ChangeFlags;
import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.cli.flags.ExportInputFlags;
import io.ladle.cli.flags.RunFlags;
import io.ladle.cli.flags.StagingFlags;
import io.ladle.database.ConnectionSettings;
import io.ladle.format.FileSettings;
import io.ladle.row.UsageException;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.exporting.Export;
import io.ladle.transfer.exporting.ExportRequest;
import io.ladle.transfer.exporting.StagingChoice;
import io.ladle.transfer.exporting.load.RejectLimits;
import io.ladle.transfer.exporting.publish.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Load files into a table, all or nothing.")
final class ExportTool implements Tool {
    @Mixin
    ConnectionFlags connection;

    @Option(names = "--table", paramLabel = "TABLE", description = "The table to load.")
    @Nullable
    String table;

    @Option(names = "--call", paramLabel = "PROCEDURE", description = "Call this for each row, in place of a table.")
    @Nullable
    String procedure;

    @Option(
            names = "--columns",
            paramLabel = "COLUMN",
            split = ",",
            description = "The columns to load, in the order of the fields. The others keep their defaults.")
    List<String> columns = new ArrayList<>();

    @Mixin
    ExportInputFlags input;

    @Mixin
    ChangeFlags changeFlags;

    @Mixin
    StagingFlags stagingFlags;

    @Mixin
    RunFlags runFlags;

    @Override
    public Report run(Call call) throws IOException {
        Change change = changeFlags.change().orElse(Change.INSERT);
        StagingChoice staging = stagingFlags.choice(call);
        ExportRequest.Into into = into(change, staging);
        Optional<BulkloadProperties> bulkload =
                Optional.of(new BulkloadProperties(call.conf())).filter(properties -> stagingFlags.usesPgBulkload());
        ConnectionSettings database = connection.connector(call).settings();
        FileSettings settings =
                input.settings(bulkload.map(BulkloadProperties::textOptions).orElse(Map.of()), database, call);
        ExportRequest request = new ExportRequest(
                input.source(settings, call),
                into,
                ChangeFlags.names(columns),
                change,
                staging,
                changeFlags.policy(
                        call, bulkload.map(BulkloadProperties::rejectLimits).orElse(RejectLimits.of(0))));
        Connector connector = call.connector(database.withRules(settings.rules()));
        Export export = new Export(request, runFlags.run(call), connector);
        return runFlags.isDryRun() ? export.explain() : export.execute();
    }

    private ExportRequest.Into into(Change change, StagingChoice staging) {
        if (table != null && procedure == null) {
            return new ExportRequest.IntoTable(table);
        }
        if (table != null || procedure == null) {
            throw new UsageException("Give either --table or --call.");
        }
        if (!change.equals(Change.INSERT) || staging.demandsStaging()) {
            throw new UsageException(
                    "--call has no table to update, replace or stage for. Its calls share one transaction.");
        }
        return new ExportRequest.IntoProcedure(procedure);
    }
}
