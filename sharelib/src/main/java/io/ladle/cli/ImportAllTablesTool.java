package io.ladle.cli;

import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.importing.AllTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

@Command(
        name = "import-all-tables",
        description = "Import every table of a schema, from one point in time where the database allows.",
        modelTransformer = ImportAllTablesTool.WithoutFlagsForOneTable.class)
final class ImportAllTablesTool implements Tool {
    @Mixin
    ImportTool each;

    @Option(names = "--exclude-tables", paramLabel = "NAME", split = ",", description = "Tables to leave out.")
    List<String> excluded = new ArrayList<>();

    static final class WithoutFlagsForOneTable implements IModelTransformer {
        private static final Set<String> FLAGS = Set.of(
                "--table",
                "--query",
                "--columns",
                "--where",
                "--split-by",
                "--boundary-query",
                "--target-dir",
                "--chunk-size",
                "--chunk-by",
                "--start-index",
                "--incremental",
                "--last-value",
                "--check-column",
                "--state",
                "--writer-wait",
                "--lag",
                "--hive-table",
                "--hcatalog-table",
                "--external-table-dir",
                "--hcatalog-storage-stanza",
                "--merge-key");

        @Override
        public CommandSpec transform(CommandSpec tool) {
            for (OptionSpec option : List.copyOf(tool.options())) {
                if (FLAGS.contains(option.longestName())) {
                    tool.remove(option);
                }
            }
            return tool;
        }
    }

    @Override
    public Report run(Call call) throws IOException {
        Connector connector = each.connection.connector(call);
        AllTables tables = new AllTables(
                connector,
                excluded.stream()
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList(),
                rows -> each.request(connector, rows, null, call),
                each.runForTables(connector, call));
        return each.runFlags.isDryRun() ? tables.dryRun() : tables.run();
    }
}
