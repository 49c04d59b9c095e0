package io.ladle.cli.flags;

import io.ladle.format.text.TextOptions;
import io.ladle.row.UsageException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How text files are written. */
public final class TextFlags {
    @Option(
            names = "--fields-terminated-by",
            paramLabel = "CHAR",
            description = "The character between fields. Default: a comma.")
    @Nullable
    String fields;

    @Option(
            names = "--lines-terminated-by",
            paramLabel = "CHAR",
            description = "The character after each record. Default: \\n.")
    @Nullable
    String lines;

    @Option(names = "--enclosed-by", paramLabel = "CHAR", description = "Wrap every field in this character.")
    @Nullable
    String encloser;

    @Option(
            names = "--optionally-enclosed-by",
            paramLabel = "CHAR",
            description = "Wrap in this character the values that need it.")
    @Nullable
    String optionalEncloser;

    @Option(
            names = "--escaped-by",
            paramLabel = "CHAR",
            description = "Put this character before a delimiter or an encloser in a value.")
    @Nullable
    String escape;

    @Option(
            names = "--mysql-delimiters",
            description = "Commas, \\n, optional single quotes, and a backslash as the escape.")
    boolean mysqlDelimiters;

    @Option(
            names = "--null-string",
            paramLabel = "TEXT",
            description = "What stands for NULL in a text column. Default: null.")
    @Nullable
    String nullString;

    @Option(
            names = "--null-non-string",
            paramLabel = "TEXT",
            description = "What stands for NULL in other columns. Default: null.")
    @Nullable
    String nullNonString;

    @Option(names = "--hive-drop-import-delims", description = "Remove \\n, \\r and \\001 from text values.")
    boolean dropHiveDelimiters;

    @Option(
            names = "--hive-delims-replacement",
            paramLabel = "TEXT",
            description = "Replace \\n, \\r and \\001 in text values with this.")
    @Nullable
    String hiveReplacement;

    /** The options for files that are written. */
    public Map<String, String> outputOptions() {
        if (dropHiveDelimiters && hiveReplacement != null) {
            throw new UsageException("Give either --hive-drop-import-delims or --hive-delims-replacement.");
        }
        return shared().text(TextOptions.HIVE_DELIMS_REPLACEMENT, dropHiveDelimiters ? "" : hiveReplacement)
                .toMap();
    }

    TextOptionsBuilder shared() {
        TextOptionsBuilder options = new TextOptionsBuilder()
                .delimiters(fields, lines)
                .protection(encloser, optionalEncloser, escape)
                .nullMarkers(nullString, nullNonString);
        return mysqlDelimiters ? options.delimiters(",", "\n").protection(null, "'", "\\") : options;
    }
}
