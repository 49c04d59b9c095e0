package io.ladle.hive;

import io.ladle.format.FileSettings;
import io.ladle.format.Formats;
import io.ladle.format.text.TextOptions;
import io.ladle.row.UsageException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The end of a {@code CREATE TABLE}, as {@code --hcatalog-storage-stanza} gives it.
 *
 * @param settings those of the flags, with the stanza's on top
 */
public record Stanza(FileSettings settings, @Nullable String location, Map<String, String> properties) {
    private static final String QUOTED = "('(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\")";
    private static final Pattern PROPERTY = pattern(QUOTED + "\\s*=\\s*" + QUOTED + "\\s*,?");
    private static final Pattern CLAUSE = pattern("row\\s+format\\s+delimited"
            + "|stored\\s+as\\s+(?<format>text|parquet|orc|avro)(?:file)?\\b"
            + "|(?<what>fields\\s+terminated\\s+by|lines\\s+terminated\\s+by|escaped\\s+by|null\\s+defined\\s+as"
            + "|location)\\s*(?<text>" + QUOTED + ")"
            + "|tblproperties\\s*\\((?<properties>(?:" + PROPERTY.pattern() + ")*+)\\s*\\)|;");

    public static Stanza parse(String text, FileSettings flags) {
        FileSettings settings = flags;
        String location = null;
        Map<String, String> properties = new HashMap<>();
        Matcher clause = CLAUSE.matcher(text);
        for (int at = 0; !text.substring(at).isBlank(); at = clause.end()) {
            if (!clause.region(at, text.length()).lookingAt()) {
                throw new UsageException("--hcatalog-storage-stanza takes ROW FORMAT DELIMITED, STORED AS TEXTFILE,"
                        + " PARQUET, ORC or AVRO, LOCATION and TBLPROPERTIES, but not \""
                        + text.substring(at).strip() + "\".");
            }
            if (clause.group("format") != null) {
                String format = clause.group("format").toLowerCase(Locale.ROOT);
                if (!flags.format().equals(Formats.TEXT) && !flags.format().equals(format)) {
                    throw new UsageException("--hcatalog-storage-stanza and the --as flag name different formats.");
                }
                settings = settings.withFormat(format);
            } else if (clause.group("properties") != null) {
                PROPERTY.matcher(clause.group("properties"))
                        .results()
                        .forEach(property -> properties.put(unquote(property.group(1)), unquote(property.group(2))));
            } else if (clause.group("what") != null) {
                String value = unquote(clause.group("text"));
                switch (clause.group("what").toLowerCase(Locale.ROOT).split("\\s", 2)[0]) {
                    case "fields" -> settings = settings.with(TextOptions.FIELDS_TERMINATED_BY, value);
                    case "lines" -> settings = settings.with(TextOptions.LINES_TERMINATED_BY, value);
                    case "escaped" -> settings = settings.with(TextOptions.ESCAPED_BY, value);
                    case "null" -> settings = settings.with(TextOptions.NULL_STRING, value);
                    default -> location = value;
                }
            }
        }
        return new Stanza(settings, location, properties);
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile("\\s*(?:" + regex + ")", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    private static String unquote(String literal) {
        try {
            return literal.substring(1, literal.length() - 1).translateEscapes();
        } catch (IllegalArgumentException e) {
            throw new UsageException(
                    "--hcatalog-storage-stanza takes escapes such as \\t, \\001 and \\\\, but not " + literal + ".", e);
        }
    }
}
