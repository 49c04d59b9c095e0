package io.ladle.cli.flags;

import io.ladle.row.UsageException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The arguments after a bare {@code --}, which are meant for one database's dialect. */
final class ConnectorFlags {
    private static final Set<String> WITH_VALUE =
            Set.of("schema", "row-security", "table-hints", "boolean-true-string", "boolean-false-string");
    private static final Set<String> SWITCHES = Set.of("identity-insert", "non-resilient");

    private ConnectorFlags() {}

    static Map<String, String> parse(List<String> arguments) {
        Map<String, String> options = new HashMap<>();
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String[] flag = words.next().replaceFirst("^--?", "").split("=", 2);
            if (SWITCHES.contains(flag[0])) {
                options.put(flag[0], "true");
            } else if (!WITH_VALUE.contains(flag[0])) {
                throw new UsageException("Ladle has no connector argument --" + flag[0] + ".");
            } else if (flag.length == 2 || words.hasNext()) {
                options.put(flag[0], flag.length == 2 ? flag[1] : words.next());
            } else {
                throw new UsageException("--" + flag[0] + " needs a value.");
            }
        }
        return options;
    }
}
