package io.ladle.cli;

import io.ladle.transfer.Report;
import io.ladle.transfer.dataset.commit.Acceptance;
import io.ladle.transfer.dataset.commit.OnLostUpload;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "accept", description = "Take a directory as it is, after its files were deleted or edited by hand.")
final class AcceptTool implements Tool {
    @Option(names = "--dir", paramLabel = "DIR", required = true, description = "The directory, with all beneath it.")
    String directory;

    @Option(names = "--dry-run", description = "Print the plan and change nothing.")
    boolean dryRun;

    @Option(names = "--force", description = "Also end an unfinished commit whose files are lost.")
    boolean force;

    @Override
    public Report run(Call call) throws IOException {
        Acceptance acceptance = new Acceptance(
                call.path(directory), force ? OnLostUpload.GO_ON : OnLostUpload.STOP, call.conf(), call.cancellation());
        return dryRun ? acceptance.dryRun() : acceptance.accept();
    }
}
