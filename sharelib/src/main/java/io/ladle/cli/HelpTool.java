package io.ladle.cli;

import io.ladle.transfer.Report;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "help", description = "List the tools, or show one tool's flags.")
final class HelpTool implements Tool {
    @Parameters(arity = "0..1", paramLabel = "TOOL", description = "The tool to explain.")
    @Nullable
    String tool;

    @Override
    public Report run(Call call) {
        if (tool != null) {
            return Report.of(new Parser(Tools.create(tool)).usage());
        }
        StringBuilder page = new StringBuilder("Usage: ladle TOOL [-D property=value]... [FLAGS]\n\n");
        for (String name : Tools.NAMES) {
            String purpose =
                    Tools.create(name).getClass().getAnnotation(Command.class).description()[0];
            page.append(String.format(Locale.ROOT, "  %-18s %s\n", name, purpose));
        }
        return Report.of(
                page + "\n\"ladle help TOOL\" shows a tool's flags. In a checkout, \"ladle demo\" shows Ladle at"
                        + " work,\nand \"ladle sandbox start\" starts Oozie, HDFS and YARN on this machine.");
    }
}
