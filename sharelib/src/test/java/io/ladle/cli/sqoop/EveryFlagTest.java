package io.ladle.cli.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudera.sqoop.cli.ToolOptions;
import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import io.ladle.cli.sqoop.SqoopFlags.Treatment;
import io.ladle.row.UsageException;
import io.ladle.testing.Cli;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.apache.sqoop.tool.SqoopTool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Asks Sqoop's own jar for its tools and their flags. */
@SuppressWarnings("deprecation")
class EveryFlagTest {
    static Stream<String> tools() {
        return SqoopTool.getToolNames().stream().filter(tool -> !tool.equals("import-mainframe"));
    }

    @ParameterizedTest
    @MethodSource("tools")
    void everyFlagOfSqoopWorksOrIsAcceptedOrIsRefusedByName(String tool) {
        ToolOptions options = new ToolOptions();
        SqoopTool.getTool(tool).configureOptions(options);
        Parser parser = new Parser(Tools.create(tool));
        List<String> unaccounted = new ArrayList<>();
        for (Object each : options.merge().getOptions()) {
            Option option = (Option) each;
            for (String name : Stream.of(option.getLongOpt(), option.getOpt())
                    .filter(Objects::nonNull)
                    .toList()) {
                try {
                    List<Flag> read = parser.read(option.hasArg() ? List.of("--" + name, "x") : List.of("--" + name));
                    assertThat(read).singleElement().extracting(Flag::value).isEqualTo(option.hasArg() ? "x" : null);
                } catch (UsageException e) {
                    unaccounted.add(name + (option.hasArg() ? "=" : ""));
                }
            }
        }
        assertThat(unaccounted).isEmpty();
    }

    @Test
    void onlyHbaseAccumuloMainframesAndSequenceFilesAreRefused() {
        assertThat(SqoopFlags.ENTRIES)
                .filteredOn(entry ->
                        entry.treatment() == Treatment.REFUSED && !entry.tools().equals(Set.of("import-all-tables")))
                .extracting(SqoopFlags.Entry::name)
                .allMatch(name ->
                        name.matches("--(hbase-.*|column-family|accumulo-.*|dataset(type)?|tape|as-sequencefile)"));
        assertThat(Cli.ladle("import-mainframe", "--dataset", "d").failsWith(2)).contains("import-mainframe", "distcp");
    }
}
