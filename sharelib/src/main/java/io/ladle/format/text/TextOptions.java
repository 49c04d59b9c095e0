package io.ladle.format.text;

import io.ladle.format.Conventions;
import io.ladle.format.FileSettings;
import io.ladle.format.Formats;
import io.ladle.row.Kind;
import io.ladle.row.ValueRules;
import java.util.Map;

/**
 * The keys of {@link FileSettings#options} that text files use. Manifests store them. A value is the
 * character or the text itself, with no escapes; a switch is {@code true} or {@code false}.
 */
public final class TextOptions {
    public static final String FIELDS_TERMINATED_BY = "fields-terminated-by";
    public static final String LINES_TERMINATED_BY = "lines-terminated-by";

    /** Wraps every field, and wins over {@link #OPTIONALLY_ENCLOSED_BY}. Empty settles that there is no encloser. */
    public static final String ENCLOSED_BY = "enclosed-by";

    /** Wraps the values that need it. Empty settles that there is no encloser. */
    public static final String OPTIONALLY_ENCLOSED_BY = "optionally-enclosed-by";

    /** Also a Hive table's {@code escape.delim}. Empty settles that there is no escape. */
    public static final String ESCAPED_BY = "escaped-by";

    public static final String NULL_STRING = "null-string";
    public static final String NULL_NON_STRING = "null-non-string";

    /** What stands in for each LF, CR and 0x01 of a text value. Empty drops them. */
    public static final String HIVE_DELIMS_REPLACEMENT = "hive-delims-replacement";

    /** {@link #HIVE} for the files of a LazySimpleSerDe table: 0x01 and {@code \N} by default, no quotes, Base64. */
    public static final String SERDE = "serde";

    public static final String HIVE = "hive";

    /** A switch: the Hive table's {@code serialization.escape.crlf}, without which no value may hold a line break. */
    public static final String ESCAPE_CRLF = "escape-crlf";

    /** {@code postgresql} or {@code mysql}: the text of Sqoop's direct mode there. Other values change nothing. */
    public static final String DIRECT = "direct";

    /**
     * What {@link #DIRECT} was when the files were written, or empty. It wins over that key, because scripts pass
     * {@code --direct} to an export for its speed, whatever wrote the files.
     */
    public static final String WRITTEN_DIRECT = "written-direct";

    /** How PostgreSQL's direct text spells true. */
    public static final String BOOLEAN_TRUE_STRING = "boolean-true-string";

    /** How PostgreSQL's direct text spells false. */
    public static final String BOOLEAN_FALSE_STRING = "boolean-false-string";

    /** A switch: whether a decimal below a millionth is written with an exponent, as {@code BigDecimal} prints it. */
    public static final String DECIMAL_EXPONENTS = "decimal-exponents";

    /** A switch: whether a line names the columns. */
    public static final String HEADER = "header";

    /** How many lines at the top of each file are neither header nor rows. */
    public static final String SKIP_LINES = "skip-lines";

    /** {@code rows} or {@code skip}: what a line with no values is, where it could be a row. */
    public static final String BLANK_LINES = "blank-lines";

    /** A switch: whether a value may hold a line break. Files with none can be split at any line. */
    public static final String MULTILINE = "multiline";

    /** A switch: whether spaces around a field are padding. */
    public static final String TRIM = "trim";

    /** The charset of files that are read. Files are always written in UTF-8. */
    public static final String ENCODING = "encoding";

    /** A pattern of {@link java.time.format.DateTimeFormatter}, for dates and timestamps that are read. */
    public static final String DATE_FORMAT = "date-format";

    public static final String DECIMAL_SEPARATOR = "decimal-separator";
    public static final String THOUSANDS_SEPARATOR = "thousands-separator";

    private TextOptions() {}

    /**
     * Returns the options if they make sense together.
     *
     * @throws io.ladle.row.UsageException if they do not, so that a run can stop before any work
     */
    public static Map<String, String> checked(Map<String, String> options) {
        FileSettings settings = new FileSettings(Formats.TEXT, options, ValueRules.STRICT, Conventions.LADLE);
        TextSyntax.forWriting(settings);
        Notation.of(Kind.DATE, settings);
        Notation.of(Kind.DECIMAL, settings);
        return options;
    }
}
