package io.ladle.cli;

import io.ladle.transfer.Report;
import io.ladle.transfer.dataset.commit.Acceptance;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "accept", description = "Take a directory as it is, after its files were deleted or edited by hand.")
final class AcceptTool implements Tool {
    @Option(names = "--dir", paramLabel = "DIR", required = true, description = "The directory, with all beneath it.")
    String directory;

    @Option(names = "--dry-run", description = "Print the plan and change nothing.")
    boolean dryRun;

    @Override
    public Report run(Call call) throws IOException {
        Acceptance acceptance = new Acceptance(call.path(directory), call.conf(), call.cancellation());
        return dryRun ? acceptance.dryRun() : acceptance.accept();
    }
}
