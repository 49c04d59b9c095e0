package io.ladle.cli.sqoop;

import io.ladle.row.Names;
import io.ladle.row.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Cuts a tool's words into flags, in every spelling that Sqoop takes: {@code --m 1}, {@code -m1}, {@code -table t},
 * {@code --table=t}. An error repeats no value and no stray word, since either may be a password.
 */
public final class FlagReader {
    private static final String NAME = "--?[a-z][a-z0-9-]{0,60}";

    private final CommandSpec tool;

    public FlagReader(CommandSpec tool) {
        this.tool = tool;
    }

    private record Known(String name, boolean takesValue) {}

    public List<Flag> read(List<String> words) {
        List<Flag> flags = new ArrayList<>();
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            if (word.isBlank()) {
                continue;
            }
            String[] parts = cut(word);
            Known known = known(parts[0]);
            if (known == null) {
                if (word.startsWith("-") || tool.positionalParameters().isEmpty()) {
                    throw stray(parts[0], flags);
                }
                flags.add(new Flag("", word));
            } else if (parts.length == 2 || !known.takesValue()) {
                flags.add(new Flag(known.name(), parts.length == 2 ? parts[1] : null));
            } else if (at + 1 == words.size() || startsAFlag(words.get(at + 1))) {
                throw new UsageException(known.name() + " needs a value.");
            } else {
                flags.add(new Flag(known.name(), words.get(++at)));
            }
        }
        return flags;
    }

    /** The name, and the value if the word holds one. */
    private static String[] cut(String word) {
        boolean attached = word.length() > 2
                && (word.startsWith("-D") || (word.startsWith("-m") && StringUtils.isNumeric(word.substring(2))));
        return attached ? new String[] {word.substring(0, 2), word.substring(2)} : word.split("=", 2);
    }

    private boolean startsAFlag(String word) {
        return known(word.startsWith("--") ? cut(word)[0] : word) != null;
    }

    private @Nullable Known known(String typed) {
        if (!typed.startsWith("-")) {
            return null;
        }
        String bare = typed.substring(typed.startsWith("--") ? 2 : 1).strip();
        OptionSpec option = tool.optionsMap().get((bare.length() == 1 ? "-" : "--") + bare);
        if (option != null) {
            return new Known(option.longestName(), option.arity().min() > 0);
        }
        if (GenericOptions.NAMES.contains("-" + bare)) {
            return new Known("-" + bare, true);
        }
        Optional<SqoopFlags.Entry> entry = SqoopFlags.find(tool.name(), "--" + bare);
        return entry.isEmpty()
                ? null
                : new Known(entry.get().name(), entry.get().takesValue());
    }

    private UsageException stray(String typed, List<Flag> before) {
        String help = " (see \"ladle help " + tool.name() + "\").";
        String previous = before.isEmpty() ? "" : before.get(before.size() - 1).name();
        if (typed.equals(OptionsFile.FLAG)) {
            return new UsageException("An options file cannot name another one.");
        }
        Known joined = known(StringUtils.substringBefore(typed.replace('\t', ' '), ' '));
        if (joined != null) {
            return new UsageException(joined.name() + " and what follows it came as one argument. In an options file"
                    + " or an <arg>, each flag and each value stands alone.");
        }
        if (typed.startsWith("\u2013") || typed.startsWith("\u2014")) {
            return new UsageException("A flag starts with a typographic dash. Type two hyphens in its place.");
        }
        String suggestion = typed.toLowerCase(Locale.ROOT).matches(NAME)
                ? Names.suggestion(typed, tool.optionsMap().keySet())
                : "";
        boolean followsPassword = previous.endsWith("password") || previous.equals("-P");
        boolean mayBeSecret =
                !typed.startsWith("--") || typed.startsWith("--password") || (followsPassword && suggestion.isEmpty());
        if (typed.matches(NAME) && !mayBeSecret) {
            return new UsageException(
                    "There is no flag " + typed + (suggestion.isEmpty() ? "" : "." + suggestion) + help);
        }
        String which = previous.isEmpty() ? "The first argument" : "The argument after " + previous;
        return typed.startsWith("-")
                ? new UsageException(
                        which + " is no flag of this tool" + (suggestion.isEmpty() ? "" : "." + suggestion) + help)
                : new UsageException(which + " belongs to no flag. A value with spaces needs quotes" + help);
    }
}
