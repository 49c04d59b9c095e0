package io.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.cli.help.FlagGroup;
import io.ladle.cli.help.ToolPage;
import io.ladle.cli.sqoop.SqoopFlags;
import io.ladle.cli.sqoop.SqoopFlags.Treatment;
import io.ladle.cli.sqoop.SqoopProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.OptionSpec;

class FlagReferenceTest {
    private static final Path PAGE = Path.of("../docs/flags.md");
    private static final String UPDATE = "bin/test FlagReferenceTest ActionSchemaTest -Dladle.update";

    private static final String TABLE = "\n| Flag | Meaning |\n| --- | --- |\n";
    private static final Map<String, Map<FlagGroup, List<OptionSpec>>> FLAGS_BY_TOOL = Tools.NAMES.stream()
            .collect(Collectors.toMap(tool -> tool, tool -> page(tool).flags()));

    private static final String OPENING = """
            # Flags

            Look up a flag here, or print one tool's examples and flags:

            ```sh
            ladle help import
            ```

            In a `<ladle>` action a flag is an element of the same name, and
            the property `ladle.FLAG` is a default for it. [Moving from Sqoop](moving-from-sqoop.md) has the spellings, `--options-file` and
            Hadoop's generic options.

            This page is made from the code, by `%s`.
            """.formatted(UPDATE);

    @Test
    void thePageListsEveryFlag() throws IOException {
        String expected = OPENING + tools() + flags() + sqoopFlags();
        if (System.getProperty("ladle.update") != null) {
            Files.writeString(PAGE, expected);
        }
        assertThat(Files.readString(PAGE))
                .withFailMessage("docs/flags.md is behind the flags. Bring it up to date with:%n%s", UPDATE)
                .isEqualTo(expected);
    }

    private static ToolPage page(String tool) {
        return new ToolPage(new Parser(Tools.create(tool)).commandLine().getCommandSpec());
    }

    private static String tools() {
        StringBuilder text = new StringBuilder("\n## Tools\n");
        for (ToolGroup group : ToolGroup.values()) {
            text.append("\n| " + group.heading() + " | What it does |\n| --- | --- |\n");
            for (String tool : group.tools()) {
                text.append(row("`" + page(tool).synopsis() + "`", page(tool).purpose()));
            }
        }
        return text.toString();
    }

    /** The groups that tools share come first, and then each tool's own flags. */
    private static String flags() {
        StringBuilder text = new StringBuilder();
        for (FlagGroup group : FlagGroup.values()) {
            if (group != FlagGroup.OWN) {
                text.append(sharedFlags(group));
            }
        }
        for (String tool : Tools.NAMES) {
            List<String> rows = rows(tool, FlagGroup.OWN);
            if (!rows.isEmpty()) {
                text.append("\n## " + FlagGroup.OWN.heading(tool) + "\n" + TABLE + String.join("", rows));
            }
        }
        return text.toString();
    }

    /** Each flag appears once, under the tools that take it. */
    private static String sharedFlags(FlagGroup group) {
        Map<String, List<String>> toolsByRow = new LinkedHashMap<>();
        for (String tool : Tools.NAMES) {
            rows(tool, group)
                    .forEach(row -> toolsByRow
                            .computeIfAbsent(row, key -> new ArrayList<>())
                            .add(tool));
        }
        Map<List<String>, String> rowsByTools = new LinkedHashMap<>();
        toolsByRow.forEach((row, tools) -> rowsByTools.merge(tools, row, String::concat));
        StringBuilder text = new StringBuilder("\n## " + group.heading("") + "\n");
        group.manualPage().ifPresent(name -> text.append("\nExplained in [" + name + "](" + name + ").\n"));
        rowsByTools.forEach((tools, rows) -> {
            String takers = tools.equals(Tools.NAMES) ? "every tool" : "`" + String.join("`, `", tools) + "`";
            text.append("\nFor " + takers + ":\n" + TABLE + rows);
        });
        return text.toString();
    }

    private static List<String> rows(String tool, FlagGroup group) {
        return FLAGS_BY_TOOL.get(tool).getOrDefault(group, List.of()).stream()
                .map(option -> row("`" + ToolPage.spelling(option) + "`", ToolPage.meaning(option)))
                .toList();
    }

    private static String sqoopFlags() {
        return retired("Sqoop's flags that work through a property", Treatment.TRANSLATED)
                + retired("Sqoop's flags that cannot matter", Treatment.ACCEPTED)
                + retired("Sqoop's flags and properties that get a note", Treatment.NOTED)
                + retired("Sqoop's flags and properties that are refused", Treatment.REFUSED);
    }

    private static String retired(String heading, Treatment treatment) {
        Map<String, StringJoiner> namesByReason = new LinkedHashMap<>();
        BiConsumer<String, String> add = (name, reason) -> namesByReason
                .computeIfAbsent(reason, key -> new StringJoiner(", "))
                .add("`" + name + "`");
        for (SqoopFlags.Entry entry : SqoopFlags.ENTRIES) {
            String tools =
                    entry.tools().isEmpty() ? "" : "On " + String.join(", ", new TreeSet<>(entry.tools())) + ": ";
            if (entry.treatment() == treatment) {
                add.accept(entry.name(), tools + entry.reason());
            }
        }
        SqoopProperties.ENTRIES.stream()
                .filter(entry -> entry.treatment() == treatment)
                .forEach(entry -> add.accept(entry.name(), entry.reason()));
        StringBuilder text =
                new StringBuilder("\n## " + heading + "\n\n| Name | Why, or what to do |\n| --- | --- |\n");
        namesByReason.forEach((reason, names) -> text.append(row(names.toString(), reason)));
        return text.toString();
    }

    private static String row(String name, String meaning) {
        return "| " + name.replace("|", "\\|") + " | "
                + meaning.replace("\\", "\\\\").replace("|", "\\|").replace("<", "\\<") + " |\n";
    }
}
