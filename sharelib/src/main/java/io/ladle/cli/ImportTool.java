package io.ladle.cli;

import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.transfer.Report;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "import", description = "Copy a table or a query's rows into files.")
final class ImportTool implements Tool {
    @Mixin
    ConnectionFlags connection;

    @Override
    public Report run(Call call) throws IOException {
        throw new UnsupportedOperationException("import");
    }
}
