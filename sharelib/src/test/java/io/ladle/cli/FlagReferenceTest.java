package io.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

class FlagReferenceTest {
    private static final Path PAGE = Path.of("../docs/flags.md");
    private static final String UPDATE =
            "./mvnw -q -pl sharelib test -Dtest='FlagReferenceTest,ActionSchemaTest' -Dladle.update";

    private static final String OPENING = """
            # Flags

            `ladle TOOL [FLAGS]`. `ladle help TOOL` prints one tool's flags. In a `<ladle>` action a flag is an element of the same name, and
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

    private static CommandSpec spec(String tool) {
        return new Parser(Tools.create(tool)).commandLine().getCommandSpec();
    }

    private static String tools() {
        StringBuilder text = new StringBuilder("\n## Tools\n\n| Tool | What it does |\n| --- | --- |\n");
        for (String tool : Tools.NAMES) {
            StringBuilder usage = new StringBuilder(tool);
            for (PositionalParamSpec word : spec(tool).positionalParameters()) {
                usage.append(word.required() ? " " + word.paramLabel() : " [" + word.paramLabel() + "]");
            }
            text.append(row("`" + usage + "`", spec(tool).usageMessage().description()[0]));
        }
        return text.toString();
    }

    /** Each flag appears once, under the tools that share it. */
    private static String flags() {
        Map<String, List<String>> toolsByRow = new LinkedHashMap<>();
        for (String tool : Tools.NAMES) {
            for (OptionSpec option : spec(tool).options()) {
                String value = option.arity().max() == 0
                        ? ""
                        : " " + option.paramLabel() + (option.splitRegex().isEmpty() ? "" : ",...");
                String row = row(
                        "`" + String.join(", ", option.names()) + value + "`", String.join(" ", option.description()));
                if (!option.hidden()) {
                    toolsByRow.computeIfAbsent(row, key -> new ArrayList<>()).add(tool);
                }
            }
        }
        Map<List<String>, String> rowsByTools = new LinkedHashMap<>(Map.of(Tools.NAMES, ""));
        toolsByRow.forEach((row, tools) -> rowsByTools.merge(tools, row, String::concat));
        StringBuilder text = new StringBuilder();
        rowsByTools.forEach((tools, rows) -> text.append("\n## ")
                .append(tools.equals(Tools.NAMES) ? "Every tool" : String.join(", ", tools))
                .append("\n\n| Flag | Meaning |\n| --- | --- |\n")
                .append(rows));
        return text.toString();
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
