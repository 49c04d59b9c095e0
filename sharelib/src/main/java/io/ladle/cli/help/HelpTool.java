package io.ladle.cli.help;

import io.ladle.cli.Call;
import io.ladle.cli.Parser;
import io.ladle.cli.Tool;
import io.ladle.cli.ToolGroup;
import io.ladle.cli.Tools;
import io.ladle.transfer.Report;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "help", description = "List the tools, or show one tool's examples and flags.")
public final class HelpTool implements Tool {
    private static final int NAME_WIDTH = 18;

    @Parameters(arity = "0..1", paramLabel = "TOOL", description = "The tool to explain.")
    @Nullable
    String tool;

    @Override
    public Report run(Call call) {
        if (tool == null) {
            return Report.of(overview());
        }
        return Report.of(
                new ToolPage(new Parser(Tools.create(tool)).commandLine().getCommandSpec()).text());
    }

    private static String overview() {
        HelpText page = new HelpText(NAME_WIDTH);
        page.paragraph("Usage: ladle TOOL [-D property=value]... [FLAGS]");
        page.paragraph("Ladle moves tables between relational databases and Hadoop.");
        page.examples(HelpExamples.OVERVIEW);
        for (ToolGroup group : ToolGroup.values()) {
            page.heading(group.heading());
            for (String name : group.tools()) {
                page.entry(
                        name,
                        Tools.create(name)
                                .getClass()
                                .getAnnotation(Command.class)
                                .description()[0]);
            }
        }
        page.heading("In a checkout of the source");
        page.entry("demo", "Show Ladle at work on Oozie, HDFS and YARN.");
        page.entry("sandbox start", "Start Oozie, HDFS and YARN on this machine.");
        return page.toString();
    }
}
