package io.ladle.cli;

import io.ladle.cli.sqoop.OptionsFile;
import io.ladle.row.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A command line, cut into its parts.
 *
 * @param connectorArguments what follows a bare {@code --}
 */
public record Arguments(String tool, List<String> flags, List<String> connectorArguments) {
    /** Reads the options files that the words name. */
    public static Arguments read(List<String> words) throws IOException {
        List<String> expanded = OptionsFile.expand(words, Path::of);
        if (expanded.isEmpty() && !words.isEmpty()) {
            throw new UsageException("The options file is empty, and no tool is named.");
        }
        return of(expanded);
    }

    public static Arguments of(List<String> words) {
        if (words.isEmpty()) {
            return new Arguments("help", List.of(), List.of());
        }
        String tool = words.get(0);
        if (!tool.matches("[A-Za-z][A-Za-z-]{0,30}|--help|-h|--version")) {
            throw new UsageException("The first argument must be a tool, such as import. \"ladle help\" lists them.");
        }
        int dashes = words.indexOf("--");
        return dashes < 0
                ? new Arguments(tool, words.subList(1, words.size()), List.of())
                : new Arguments(tool, words.subList(1, dashes), words.subList(dashes + 1, words.size()));
    }
}
