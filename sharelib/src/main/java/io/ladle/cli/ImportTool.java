package io.ladle.cli;

import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.cli.flags.FormatFlags;
import io.ladle.cli.flags.HiveFlags;
import io.ladle.cli.flags.IncrementFlags;
import io.ladle.cli.flags.RowFlags;
import io.ladle.cli.flags.RunFlags;
import io.ladle.cli.flags.TargetFlags;
import io.ladle.format.FileSettings;
import io.ladle.format.typed.TypedOptions;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.importing.ImportRequest;
import io.ladle.transfer.importing.Importer;
import io.ladle.transfer.importing.RowSource;
import io.ladle.transfer.increment.Increment;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "import", description = "Copy the rows of a table or a query into files or a Hive table.")
final class ImportTool implements Tool {
    @Mixin
    ConnectionFlags connection;

    @Mixin
    RowFlags rowFlags;

    @Mixin
    TargetFlags target;

    @Mixin
    IncrementFlags incrementFlags;

    @Mixin
    FormatFlags format;

    @Mixin
    HiveFlags hive;

    @Mixin
    RunFlags runFlags;

    @Override
    public Report run(Call call) throws IOException {
        RowSource rows = rowFlags.rows();
        Increment increment = incrementFlags.increment(call);
        Connector connector = connection.connector(call);
        ImportRequest request = request(connector, rows, increment, call);
        Run run = rows.origin() instanceof RowSource.OfTable ? runForTables(connector, call) : runFlags.run(call);
        return runFlags.isDryRun() ? Importer.dryRun(request, run) : Importer.run(request, run);
    }

    Run runForTables(Connector connector, Call call) {
        Run run = runFlags.run(call);
        return format.startsNoJobInSqoop(connector.settings())
                ? run.with(run.execution().withoutCounters())
                : run;
    }

    ImportRequest request(Connector connector, RowSource rows, @Nullable Increment increment, Call call)
            throws IOException {
        FileSettings settings = format.settings(connector.settings(), call);
        if (settings.format().equals("avro") && rows.origin() instanceof RowSource.OfTable table) {
            settings = settings.with(TypedOptions.RECORD_NAME, table.name());
        }

        return new ImportRequest(
                call.connector(connector.settings().withRules(settings.rules())),
                rows,
                target.withMergeKey(hive.destination(target, rows, increment, settings, call)),
                increment,
                target.extent(),
                target.temporaryRoot(call),
                null);
    }
}
