package io.ladle.hive;

import io.ladle.row.UsageException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's name as the metastore stores it. */
public record HiveName(String database, String table) {
    private static final Pattern PLAIN = Pattern.compile("\\w{1,128}");
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\p{L}\\p{N}_]");

    /** @param typed {@code table} or {@code database.table}, with or without backquotes */
    public static HiveName parse(@Nullable String database, String typed) {
        String[] parts = typed.split("\\.", 2);
        if (parts.length == 1) {
            return new HiveName(part(database == null ? "default" : database), part(typed));
        }
        if (database != null && !part(database).equals(part(parts[0]))) {
            throw new UsageException("The Hive table " + typed + " is not in the database " + database + ".");
        }
        return new HiveName(part(parts[0]), part(parts[1]));
    }

    /** What a source's table or column is called in Hive. SerDes pass names around in lists that punctuation breaks. */
    public static String identifier(String name) {
        return NOT_IN_A_NAME.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("_");
    }

    private static String part(String typed) {
        String bare = typed.strip().replace("`", "");
        if (!PLAIN.matcher(bare).matches()) {
            throw new UsageException("\"" + typed + "\" cannot name a table or a database in Hive, which takes up to"
                    + " 128 of the characters a-z, 0-9 and _. Choose a name with --hive-table.");
        }
        return bare.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
