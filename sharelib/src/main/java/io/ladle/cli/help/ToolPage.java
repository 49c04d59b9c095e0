package io.ladle.cli.help;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** One tool's help: what it does, examples, and its flags under headings. */
public record ToolPage(CommandSpec tool) {
    private static final int FLAG_WIDTH = 32;

    public String text() {
        HelpText page = new HelpText(FLAG_WIDTH);
        page.paragraph("Usage: ladle " + synopsis() + " [FLAGS]");
        page.paragraph(purpose());
        page.examples(HelpExamples.of(tool.name()));
        if (!tool.positionalParameters().isEmpty()) {
            page.heading("Arguments");
            tool.positionalParameters().forEach(word -> page.entry(word.paramLabel(), meaning(word)));
        }
        flags().forEach((group, options) -> {
            String manual =
                    group.manualPage().map(name -> " (docs/" + name + ")").orElse("");
            page.heading(group.heading(tool.name()) + manual);
            options.forEach(option -> page.entry(spelling(option), meaning(option)));
        });
        return page.toString();
    }

    /** The tool's name, and the words that follow it with no flag. */
    public String synopsis() {
        StringBuilder words = new StringBuilder(tool.name());
        for (PositionalParamSpec word : tool.positionalParameters()) {
            words.append(word.required() ? " " + word.paramLabel() : " [" + word.paramLabel() + "]");
        }
        return words.toString();
    }

    public String purpose() {
        return tool.usageMessage().description()[0];
    }

    public Map<FlagGroup, List<OptionSpec>> flags() {
        Map<FlagGroup, List<OptionSpec>> groups = new EnumMap<>(FlagGroup.class);
        for (OptionSpec option : tool.options()) {
            if (!option.hidden()) {
                groups.computeIfAbsent(FlagGroup.of(option), group -> new ArrayList<>())
                        .add(option);
            }
        }
        return groups;
    }

    /** Such as {@code -e, --query SQL}. */
    public static String spelling(OptionSpec option) {
        String names = String.join(", ", option.names());
        if (option.arity().max() == 0) {
            return names;
        }
        return names + " " + option.paramLabel() + (option.splitRegex().isEmpty() ? "" : ",...");
    }

    public static String meaning(ArgSpec argument) {
        return String.join(" ", argument.description());
    }
}
