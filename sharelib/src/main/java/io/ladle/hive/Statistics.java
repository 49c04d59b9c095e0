package io.ladle.hive;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What a table or a partition holds. A figure that is not known is negative. */
public record Statistics(long files, long bytes, long rows) {
    public static final Statistics UNKNOWN = new Statistics(-1, -1, -1);

    private static final String ACCURATE = "COLUMN_STATS_ACCURATE";
    private static final Set<String> FIGURES = Set.of("numFiles", "totalSize", "numRows", "rawDataSize", ACCURATE);

    /** Puts these in place of what Hive and Spark have gathered, since Hive answers {@code count(*)} from that. */
    public Map<String, String> applyTo(Map<String, String> parameters) {
        Map<String, String> changed = new HashMap<>(parameters);
        changed.keySet().removeIf(key -> FIGURES.contains(key) || key.startsWith("spark.sql.statistics."));
        if (files >= 0) {
            changed.put("numFiles", Long.toString(files));
            changed.put("totalSize", Long.toString(bytes));
        }
        if (rows >= 0) {
            changed.put("numRows", Long.toString(rows));
            changed.put(ACCURATE, "{\"BASIC_STATS\":\"true\"}");
        }
        return changed;
    }
}
