package io.ladle.cli;

import io.ladle.cli.help.ToolPage;
import io.ladle.cli.sqoop.Flag;
import io.ladle.cli.sqoop.FlagReader;
import io.ladle.cli.sqoop.GenericOptions;
import io.ladle.cli.sqoop.SqoopProperties;
import io.ladle.cli.sqoop.Translation;
import io.ladle.row.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.ClassUtils;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Fills a tool's fields from its flags. */
public final class Parser {
    private final CommandLine commandLine;
    private final OutputFlags output = new OutputFlags();
    private List<Flag> flags = List.of();

    /** The flags that every tool takes. */
    public static final class OutputFlags {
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
                // A quote in a list of names is part of a name.
                .setSplitQuotedStrings(true)
                .setAllowOptionsAsOptionParameters(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setSeparator("=");
    }

    public CommandLine commandLine() {
        return commandLine;
    }

    String usage() {
        return new ToolPage(commandLine.getCommandSpec()).text();
    }

    OutputFlags output() {
        return output;
    }

    /** The flags among the words, whatever their spelling, with nothing done about them yet. */
    public List<Flag> read(List<String> words) {
        return new FlagReader(commandLine.getCommandSpec()).read(words);
    }

    /** What the last {@link #parse} read. */
    List<Flag> flags() {
        return flags;
    }

    /**
     * Applies the generic options to the configuration, and gives the tool the rest. A flag that is not given takes the
     * value of {@code ladle.FLAG} there.
     *
     * @return remarks for the user
     */
    public List<String> parse(List<String> words, Configuration conf) throws IOException {
        flags = read(words);
        Translation translation = Translation.of(flags, commandLine.getCommandSpec());
        GenericOptions.apply(translation.generic(), conf);
        List<String> notes = new ArrayList<>(translation.notes());
        notes.addAll(SqoopProperties.check(conf));
        commandLine.setDefaultValueProvider(argument -> argument instanceof OptionSpec option
                ? conf.get("ladle." + option.longestName().replaceFirst("^-+", ""))
                : null);
        try {
            commandLine.parseArgs(translation.words());
        } catch (ParameterException e) {
            throw new UsageException(explain(e) + " (see \"ladle help " + commandLine.getCommandName() + "\").");
        }
        return notes;
    }

    /** Picocli would repeat the value, which may be a password that has slipped one place. */
    private static String explain(ParameterException error) {
        if (error instanceof UnmatchedArgumentException) {
            return "An argument belongs to no flag. A value with spaces needs quotes";
        }
        ArgSpec argument = error.getArgSpec();
        if (argument instanceof OptionSpec option) {
            return option.longestName() + " takes " + expected(option);
        }
        return argument == null ? String.valueOf(error.getMessage()) : "Expected " + expected(argument);
    }

    private static String expected(ArgSpec argument) {
        Class<?> type = ClassUtils.primitiveToWrapper(argument.auxiliaryTypes()[0]);
        if (type == Integer.class || type == Long.class) {
            return "a whole number";
        }
        if (type.isEnum()) {
            return "one of "
                    + String.join(", ", argument.completionCandidates()).toLowerCase(Locale.ROOT);
        }
        return type == Boolean.class ? "no value" : "a valid " + argument.paramLabel();
    }
}
