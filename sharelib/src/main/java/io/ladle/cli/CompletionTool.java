package io.ladle.cli;

import io.ladle.transfer.Report;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

@Command(name = "completion", description = "Print completion for bash and zsh: source <(ladle completion)")
final class CompletionTool implements Tool {
    @Override
    public Report run(Call call) {
        CommandLine ladle = new CommandLine(CommandSpec.create().name("ladle"));
        for (String name : Tools.NAMES) {
            ladle.addSubcommand(name, new Parser(Tools.create(name)).commandLine());
        }
        return Report.of(AutoComplete.bash("ladle", ladle));
    }
}
