package io.ladle.cli.jobs;

import io.ladle.cli.Arguments;
import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import io.ladle.cli.flags.ConnectionFlags;
import io.ladle.cli.sqoop.SqoopFlags;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A job as Sqoop stores it: every option with its value, given or not.
 *
 * @param properties the whole Hadoop configuration of the day when it was saved
 */
record SqoopJob(String name, Map<String, String> options, Map<String, String> properties) {
    private static final Pattern OWN_PROPERTY =
            Pattern.compile("(sqoop(?!\\.metastore)|org\\.apache\\.sqoop|oraoop|oracle"
                    + "|pgbulkload|postgresql)\\..*|hadoop\\.security\\.credential\\.provider\\.path"
                    + "|mapreduce\\.job\\.queuename|mapred\\.job\\.queue\\.name");

    /** The command line that would have saved this job, with its latest {@code --last-value}. */
    Arguments arguments() throws IOException {
        String tool = options.getOrDefault("sqoop.tool", "");
        List<String> words = new ArrayList<>();
        properties.forEach((property, value) -> {
            if (OWN_PROPERTY.matcher(property).matches() && !value.equals("default")) {
                words.add("-D" + property + "=" + value);
            }
        });
        beneath("db.connect.params.")
                .forEach((key, value) -> words.add("-D" + ConnectionFlags.DRIVER_PROPERTY + key + "=" + value));

        List<String> flags = plainFlags();
        delimiters("codegen.output.delimiters.", "--", Map.of("field", "44", "record", "10"), flags);
        delimiters("codegen.input.delimiters.", "--input-", Map.of(), flags);
        types("map.column.java.", "--map-column-java=", flags);
        types("map.column.hive.", "--map-column-hive=", flags);
        // Its readers were built on Sqoop's output, and an increment adds to Sqoop's files.
        flags.add("--conventions=sqoop");

        // Sqoop stores the options of all tools in every job.
        Set<String> known = new Parser(Tools.create(tool))
                .commandLine()
                .getCommandSpec()
                .optionsMap()
                .keySet();
        for (String word : flags) {
            String flag = word.split("=", 2)[0];
            if (known.contains(flag) || SqoopFlags.find(tool, flag).isPresent()) {
                words.add(word);
            }
        }
        return new Arguments(tool, words, connectorArguments());
    }

    private List<String> plainFlags() throws IOException {
        Properties flagByOption = new Properties();
        try (InputStream table = SqoopJob.class.getResourceAsStream("sqoop-options.properties")) {
            flagByOption.load(table);
        }
        List<String> flags = new ArrayList<>();
        options.forEach((option, value) -> {
            String flag = flagByOption.getProperty(option + "/" + value, flagByOption.getProperty(option, ""));
            if (!flag.isEmpty()) {
                flags.add(flag.replace("%", value));
            }
        });
        return flags;
    }

    /** They are stored as character codes, with 0 for none. */
    private void delimiters(String prefix, String flagPrefix, Map<String, String> usual, List<String> flags) {
        Map<String, String> stored = beneath(prefix);
        String enclosed = "true".equals(stored.get("enclose.required")) ? "enclosed-by" : "optionally-enclosed-by";
        Map<String, String> flagByKey = new TreeMap<>(Map.of(
                "field",
                "fields-terminated-by",
                "record",
                "lines-terminated-by",
                "enclose",
                enclosed,
                "escape",
                "escaped-by"));
        flagByKey.forEach((key, flag) -> {
            String code = stored.getOrDefault(key, "0");
            if (!code.equals("0") && !code.equals(usual.get(key))) {
                flags.add(String.format(Locale.ROOT, "%s%s=\\0x%x", flagPrefix, flag, Integer.parseInt(code)));
            }
        });
    }

    private void types(String prefix, String flag, List<String> flags) {
        String types = beneath(prefix).entrySet().stream()
                .map(column -> column.getKey() + "=" + column.getValue().replace(",", "%2C"))
                .collect(Collectors.joining(","));
        if (!types.isEmpty()) {
            flags.add(flag + types);
        }
    }

    private List<String> connectorArguments() {
        List<String> words = new ArrayList<>();
        for (int index = 0; options.containsKey("tool.arguments." + index); index++) {
            words.add(options.get("tool.arguments." + index));
        }
        words.removeIf("--"::equals);
        return words;
    }

    private Map<String, String> beneath(String prefix) {
        Map<String, String> found = new TreeMap<>();
        options.forEach((option, value) -> {
            if (option.startsWith(prefix)) {
                found.put(option.substring(prefix.length()), value);
            }
        });
        return found;
    }
}
