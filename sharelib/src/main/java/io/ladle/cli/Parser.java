package io.ladle.cli;

import io.ladle.row.UsageException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Fills a tool's fields from its flags. */
public final class Parser {
    private final CommandLine commandLine;
    private final OutputFlags output = new OutputFlags();

    /** The flags that every tool takes. */
    static final class OutputFlags {
        @Option(names = "--json", description = "Print the result as JSON.")
        boolean json;

        @Option(names = "--verbose", description = "Show Hadoop's log, and the stack trace of an error.")
        boolean verbose;

        @Option(names = "--help", usageHelp = true, description = "Show this page.")
        boolean help;
    }

    public Parser(Tool tool) {
        commandLine = new CommandLine(tool)
                .addMixin("output", output)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(120)
                .setUsageHelpLongOptionsMaxWidth(44)
                .setSeparator("=");
        commandLine.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
    }

    public CommandLine commandLine() {
        return commandLine;
    }

    String usage() {
        commandLine
                .getCommandSpec()
                .usageMessage()
                .customSynopsis("ladle " + commandLine.getCommandName() + " [FLAGS]");
        return commandLine.getUsageMessage().stripTrailing();
    }

    OutputFlags output() {
        return output;
    }

    /** A flag that is not given takes the value of {@code ladle.FLAG} in the configuration. */
    public void parse(List<String> flags, Configuration conf) {
        commandLine.setDefaultValueProvider(argument -> argument instanceof OptionSpec option
                ? conf.get("ladle." + option.longestName().replaceFirst("^-+", ""))
                : null);
        try {
            commandLine.parseArgs(flags.toArray(String[]::new));
        } catch (UnmatchedArgumentException e) {
            throw new UsageException(unmatched(e));
        } catch (ParameterException e) {
            throw new UsageException(e.getMessage() + hint());
        }
    }

    /** A stray word is not repeated, nor what follows a flag's name: either may be a password. */
    private String unmatched(UnmatchedArgumentException error) {
        if (!error.isUnknownOption()) {
            return "An argument belongs to no flag. A value with spaces needs quotes" + hint();
        }
        List<String> near = error.getSuggestions();
        return "There is no flag " + error.getUnmatched().get(0).split("=", 2)[0]
                + (near.isEmpty()
                        ? ""
                        : ". Did you mean " + String.join(" or ", near.subList(0, Math.min(3, near.size()))) + "?")
                + hint();
    }

    private String hint() {
        return " (see \"ladle help " + commandLine.getCommandName() + "\").";
    }
}
