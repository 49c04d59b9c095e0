package io.ladle.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * A command line, cut into its parts.
 *
 * @param connectorArguments what follows a bare {@code --}
 */
public record Arguments(String tool, List<String> flags, List<String> connectorArguments) {
    /** Applies {@code -D} settings to the configuration on the way. */
    public static Arguments read(List<String> words, Configuration conf) {
        List<String> flags = new ArrayList<>();
        int at = 1;
        for (; at < words.size() && words.get(at).startsWith("-D"); at++) {
            String setting =
                    words.get(at).equals("-D") ? words.get(++at) : words.get(at).substring(2);
            String[] parts = setting.split("=", 2);
            conf.set(parts[0], parts.length == 2 ? parts[1] : "");
        }
        for (; at < words.size() && !words.get(at).equals("--"); at++) {
            flags.add(words.get(at));
        }
        return new Arguments(
                words.isEmpty() ? "help" : words.get(0),
                flags,
                words.subList(Math.min(at + 1, words.size()), words.size()));
    }
}
