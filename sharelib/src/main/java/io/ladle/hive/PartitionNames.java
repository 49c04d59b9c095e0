package io.ladle.hive;

import io.ladle.row.RowBatch;
import io.ladle.row.UsageException;
import io.ladle.row.Values;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a partition as Hive does, such as {@code day=2024-01-31/site=a%2Fb}. That is also its usual path. */
public final class PartitionNames {
    /** The value that stands for NULL. */
    public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^]");
    private static final Pattern ESCAPED = Pattern.compile("%(\\p{XDigit}{2})");

    private PartitionNames() {}

    /** One level of a name. */
    public static String level(String key, String value) {
        return escape(key.toLowerCase(Locale.ROOT)) + "=" + escape(value);
    }

    /** The text of a value that is not NULL. Hive gives a whole second no fraction. */
    public static String value(RowBatch batch, int row, int column) {
        String text = Values.text(batch, row, column);
        return batch.schema().column(column).kind().isTimestamp() ? text.replaceFirst("\\.0$", "") : text;
    }

    /** The keys and values of a name, in order. */
    public static Map<String, String> parse(String name) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String level : name.split("/", -1)) {
            String[] parts = level.split("=", 2);
            if (parts.length < 2
                    || values.put(unescape(parts[0]).toLowerCase(Locale.ROOT), unescape(parts[1])) != null) {
                throw new UsageException("\"" + name + "\" is no partition. Write it as SHOW PARTITIONS does:"
                        + " key=value, or key=value/key=value.");
            }
        }
        return values;
    }

    private static String escape(String text) {
        return SPECIAL.matcher(text)
                .replaceAll(found -> String.format("%%%02X", (int) found.group().charAt(0)));
    }

    /** A key or a value, from its spelling in a name. */
    public static String unescape(String text) {
        return ESCAPED.matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
    }
}
