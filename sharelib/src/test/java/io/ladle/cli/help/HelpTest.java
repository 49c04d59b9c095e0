package io.ladle.cli.help;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.cli.Arguments;
import io.ladle.cli.Parser;
import io.ladle.cli.Tool;
import io.ladle.cli.Tools;
import io.ladle.testing.Cli;
import java.io.IOException;
import java.lang.reflect.Member;
import java.util.List;
import org.apache.commons.text.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class HelpTest {
    private static final String EVERY_TOOL = "io.ladle.cli.Tools#NAMES";

    @Test
    void theOverviewListsEveryToolUnderAHeading() throws IOException {
        String page = Cli.ladle().succeeds().out();

        assertThat(Tools.NAMES).allSatisfy(tool -> assertThat(page).contains("\n  " + tool + " "));
        assertThat(page).containsSubsequence("\nMove rows:\n  import ", "\n  export ", "\nSet up:\n", "\n  doctor ");
        assertThat(parseExamples(page)).contains("import", "export");
    }

    @Test
    void flagsStandUnderTheHeadingOfTheirTopic() {
        assertThat(help("import"))
                .isEqualTo(Cli.ladle("import", "--help").succeeds().out())
                .containsSubsequence(
                        "\nExamples:",
                        "\nConnection",
                        "\n  --password-file FILE ",
                        "\nChunks and increments (docs/increments.md):",
                        "\n  --chunk-size N ",
                        "\nHive",
                        "\n  --hive-table NAME ");
    }

    @ParameterizedTest
    @FieldSource(EVERY_TOOL)
    void aToolsPageHasExamplesThatParse(String tool) throws IOException {
        assertThat(parseExamples(help(tool))).contains(tool);
    }

    @ParameterizedTest
    @FieldSource(EVERY_TOOL)
    void aToolsPageHasAllItsFlagsAndFitsATerminal(String tool) {
        String page = help(tool);

        assertThat(spec(tool).options())
                .filteredOn(option -> !option.hidden())
                .allSatisfy(option -> assertThat(page).contains("\n  " + String.join(", ", option.names())));
        assertThat(page.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
    }

    @ParameterizedTest
    @FieldSource(EVERY_TOOL)
    void everyMixinHasAHeading(String tool) {
        for (OptionSpec option : new ToolPage(spec(tool)).flags().getOrDefault(FlagGroup.OWN, List.of())) {
            assertThat(((Member) option.userObject()).getDeclaringClass())
                    .as("the class of %s is a tool, or is listed in FlagGroup", option.longestName())
                    .isAssignableTo(Tool.class);
        }
    }

    private static String help(String tool) {
        return Cli.ladle("help", tool).succeeds().out();
    }

    private static CommandSpec spec(String tool) {
        return new Parser(Tools.create(tool)).commandLine().getCommandSpec();
    }

    /** Returns the tools that they call. */
    private static List<String> parseExamples(String page) throws IOException {
        List<Arguments> calls = page.replace("\\\n", "")
                .lines()
                .filter(line -> line.startsWith("  ladle "))
                .map(line -> new StringTokenizer(line, ' ', '\'').getTokenList())
                .map(words -> Arguments.of(words.subList(1, words.size())))
                .toList();
        for (Arguments call : calls) {
            parse(call);
        }
        return calls.stream().map(Arguments::tool).toList();
    }

    private static void parse(Arguments call) throws IOException {
        assertThat(new Parser(Tools.create(call.tool())).parse(call.flags(), new Configuration(false)))
                .as("remarks on %s", call)
                .isEmpty();
        if (call.flags().contains("--create")) {
            parse(Arguments.of(call.connectorArguments()));
        }
    }
}
