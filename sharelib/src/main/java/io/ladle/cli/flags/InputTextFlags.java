package io.ladle.cli.flags;

import io.ladle.format.text.TextOptions;
import io.ladle.format.text.TextOptions.BlankLines;
import io.ladle.row.UsageException;
import java.nio.charset.Charset;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How text files are read. They are apart from {@link TextFlags} so that an import does not pay for them. */
public final class InputTextFlags {

    @Option(
            names = "--input-fields-terminated-by",
            paramLabel = "CHAR",
            description = "The character between fields. Default: a comma, or a tab in a .tsv file.")
    @Nullable
    String fields;

    @Option(
            names = "--input-lines-terminated-by",
            paramLabel = "CHAR",
            description = "The character after each record. Default: the file's line ending.")
    @Nullable
    String lines;

    @Option(
            names = "--input-enclosed-by",
            paramLabel = "CHAR",
            description = "This character wraps every field, NULL too.")
    @Nullable
    String encloser;

    @Option(
            names = "--input-optionally-enclosed-by",
            paramLabel = "CHAR",
            description = "This character wraps some fields, as quotes do in CSV.")
    @Nullable
    String optionalEncloser;

    @Option(names = "--input-unquoted", description = "Quotes are part of the values.")
    boolean unquoted;

    @Option(
            names = "--input-escaped-by",
            paramLabel = "CHAR",
            description = "The character after this one is part of the value.")
    @Nullable
    String escape;

    @Option(
            names = "--input-null-string",
            paramLabel = "TEXT",
            description = "What stands for NULL in a text column. Default: null.")
    @Nullable
    String nullString;

    @Option(
            names = "--input-null-non-string",
            paramLabel = "TEXT",
            description = "What stands for NULL in other columns, as does an empty field. Default: null.")
    @Nullable
    String nullNonString;

    @Option(names = "--input-encoding", paramLabel = "CHARSET", description = "The files' encoding. Default: UTF-8.")
    @Nullable
    Charset encoding;

    @Option(names = "--input-header", description = "Each file has a line that names its columns.")
    boolean header;

    @Option(names = "--input-no-header", description = "No line is a header, whatever it looks like.")
    boolean noHeader;

    @Option(names = "--input-skip-lines", paramLabel = "N", description = "Leave out the first N lines of each file.")
    @Nullable
    Long skipLines;

    @Option(
            names = "--input-blank-lines",
            paramLabel = "rows|skip",
            description = "What a line with no values is, where it could be a row.")
    @Nullable
    BlankLines blankLines;

    @Option(names = "--input-trim", description = "Spaces around a field are padding.")
    boolean trim;

    @Option(names = "--input-no-trim", description = "Spaces around a field are part of its value.")
    boolean noTrim;

    @Option(
            names = "--input-multiline",
            description = "Values span many lines, so split a file only where its quotes prove that safe.")
    boolean multiline;

    @Option(
            names = "--input-date-format",
            paramLabel = "PATTERN",
            description = "How dates are written, such as dd/MM/yyyy. Default: yyyy-MM-dd.")
    @Nullable
    String dateFormat;

    @Option(
            names = "--input-decimal-separator",
            paramLabel = "CHAR",
            description = "The character before a number's decimals. Default: a point.")
    @Nullable
    String decimalSeparator;

    @Option(
            names = "--input-thousands-separator",
            paramLabel = "CHAR",
            description = "The character that groups a number's digits. Default: none.")
    @Nullable
    String thousandsSeparator;

    @Mixin
    public TextFlags output = new TextFlags();

    /** As in Sqoop, an output flag serves where its input twin is not given. */
    public Map<String, String> inputOptions() {
        return applyTo(output.shared()).toMap();
    }

    private TextOptionsBuilder applyTo(TextOptionsBuilder options) {
        if ((header && noHeader) || (trim && noTrim) || (unquoted && (encloser != null || optionalEncloser != null))) {
            throw new UsageException(
                    "Two --input flags about the header, the spaces or the quotes contradict each other.");
        }
        if (skipLines != null && skipLines < 0) {
            throw new UsageException("--input-skip-lines cannot be negative.");
        }
        // The reader takes CRLF wherever it takes LF.
        return options.delimiters(fields, "\\r\\n".equals(lines) ? "\n" : lines)
                .protection(unquoted ? "\\0" : encloser, optionalEncloser, escape)
                .nullMarkers(nullString, nullNonString)
                .put(TextOptions.ENCODING, encoding)
                .put(TextOptions.HEADER, (header || noHeader) ? header : null)
                .put(TextOptions.SKIP_LINES, skipLines)
                .put(TextOptions.BLANK_LINES, blankLines)
                .put(TextOptions.TRIM, (trim || noTrim) ? trim : null)
                .put(TextOptions.MULTILINE, multiline ? true : null)
                .put(TextOptions.DATE_FORMAT, dateFormat)
                .character(TextOptions.DECIMAL_SEPARATOR, decimalSeparator)
                .character(TextOptions.THOUSANDS_SEPARATOR, thousandsSeparator);
    }
}
