package io.ladle.cli.audit;

import io.ladle.cli.sqoop.Flag;
import io.ladle.cli.sqoop.Refusals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Where a call that Sqoop gets right goes another way under Ladle. */
final class Differences {
    private static final Map<String, String> BY_TOOL = Map.of(
            "codegen", "It writes a Java record with no ties to Sqoop, and compiles nothing.",
            "merge",
                    "Text files with no manifest need --columns and their delimiter flags, in place of the record class.",
            "metastore", "No server starts. A metastore is a directory.",
            "import-all-tables", "Several tables go at once, and one that fails does not stop the others.",
            "version", "It prints Ladle's version.");

    private static final Map<String, String> BY_FLAG = Map.of(
            "--incremental",
                    "The last value is the greatest one imported, and a saved job finds rows that commit late.",
            "--exec", "The job must be in Ladle's metastore. \"ladle metastore --copy\" puts it there.",
            "--show", "It lists the job's flags, not Sqoop's properties. The line incremental.last.value stays.",
            "--update-key", "A key that the table lacks is counted as unmatched, not as exported.",
            "--hive-import",
                    "No Hive command runs. The rows go straight into the table's directory, not by way of --target-dir.");

    private Differences() {}

    static List<String> of(String tool, List<Flag> flags, Configuration conf) {
        List<String> differences = new ArrayList<>();
        if (BY_TOOL.containsKey(tool)) {
            differences.add(BY_TOOL.get(tool));
        }
        for (Flag flag : flags) {
            if (BY_FLAG.containsKey(flag.name())) {
                differences.add(flag.name() + ": " + BY_FLAG.get(flag.name()));
            }
            if (flag.name().equals("--meta-connect") && flag.text().startsWith("jdbc:")) {
                if (conf.get("ladle.meta-connect") == null) {
                    throw Refusals.of("A JDBC URL in --meta-connect", Refusals.JDBC_METASTORE);
                }
                differences.add("--meta-connect: The site's metastore stands in for this URL.");
            }
        }
        return differences;
    }
}
