package io.ladle.format.text;

import static io.ladle.format.text.TextOptions.ENCLOSED_BY;
import static io.ladle.format.text.TextOptions.ESCAPED_BY;
import static io.ladle.format.text.TextOptions.FIELDS_TERMINATED_BY;
import static io.ladle.format.text.TextOptions.LINES_TERMINATED_BY;
import static io.ladle.format.text.TextOptions.NULL_NON_STRING;
import static io.ladle.format.text.TextOptions.NULL_STRING;
import static io.ladle.format.text.TextOptions.OPTIONALLY_ENCLOSED_BY;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.format.Conventions;
import io.ladle.format.FileSettings;
import io.ladle.row.BadValueException;
import io.ladle.row.Kind;
import io.ladle.row.UsageException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The characters that give a file its structure, with every default filled in.
 *
 * @param delimiter one character, which may take several bytes
 * @param encloser {@link #NONE} if there is none
 * @param escape {@link #NONE} if there is none; an encloser inside an enclosed value is then doubled
 */
record TextSyntax(
        Flavor flavor,
        byte[] delimiter,
        byte terminator,
        int encloser,
        Enclosing enclosing,
        int escape,
        String nullString,
        String nullNonString,
        Set<Doubt> doubts) {

    /** Equal to no byte. */
    static final int NONE = 0x100;

    enum Enclosing {
        WHERE_NEEDED,
        EVERY_FIELD
    }

    /** What the reader assumes without having been told, and so accepts only where nothing else makes sense. */
    enum Doubt {
        /** Quotes, in a file with default delimiters: Ladle quotes such files, and Sqoop does not. */
        DEFAULT_QUOTES,
        /** Quotes, in a file with a chosen delimiter: a spreadsheet quotes such files, and neither tool does. */
        FOREIGN_QUOTES,
        /** Backslashes in MySQL's direct text, which Sqoop writes as data and reads as escapes. */
        BACKSLASHES
    }

    static TextSyntax forWriting(FileSettings settings) {
        boolean quotes = Flavor.of(settings) == Flavor.POSTGRESQL
                || (settings.conventions() == Conventions.LADLE && !choosesDelimiters(settings));
        return resolve(settings, quotes ? "\"" : "", "", Set.of());
    }

    static TextSyntax forReading(FileSettings settings) {
        Flavor flavor = Flavor.of(settings);
        if (flavor == Flavor.POSTGRESQL || flavor == Flavor.HIVE) {
            return forWriting(settings);
        }
        char delimiter = settings.option(FIELDS_TERMINATED_BY).orElse(",").charAt(0);
        boolean mayBeQuoted = encloser(settings).isEmpty()
                && settings.option(ESCAPED_BY).orElse("").isEmpty()
                && settings.conventions() == Conventions.LADLE
                && (delimiter >= ' ' || delimiter == '\t')
                && delimiter != '"';
        Set<Doubt> doubts = EnumSet.noneOf(Doubt.class);
        if (mayBeQuoted) {
            doubts.add(choosesDelimiters(settings) ? Doubt.FOREIGN_QUOTES : Doubt.DEFAULT_QUOTES);
        }
        if (flavor == Flavor.MYSQL && settings.option(ESCAPED_BY).isEmpty()) {
            doubts.add(Doubt.BACKSLASHES);
        }
        return resolve(settings, mayBeQuoted ? "\"" : "", doubts.contains(Doubt.BACKSLASHES) ? "\\" : "", doubts);
    }

    /** The encloser that the settings name, which is empty text if they say that there is none. */
    static Optional<String> encloser(FileSettings settings) {
        return settings.option(ENCLOSED_BY).or(() -> settings.option(OPTIONALLY_ENCLOSED_BY));
    }

    /** The settings, with everything that this syntax filled in made explicit. */
    FileSettings settle(FileSettings settings) {
        return settings.with(FIELDS_TERMINATED_BY, new String(delimiter, UTF_8))
                .with(LINES_TERMINATED_BY, text(terminator))
                .with(enclosing == Enclosing.EVERY_FIELD ? ENCLOSED_BY : OPTIONALLY_ENCLOSED_BY, text(encloser))
                .with(ESCAPED_BY, text(escape))
                .with(NULL_STRING, nullString)
                .with(NULL_NON_STRING, nullNonString);
    }

    boolean doubtsQuotes() {
        return doubts.contains(Doubt.DEFAULT_QUOTES) || doubts.contains(Doubt.FOREIGN_QUOTES);
    }

    String nullMarker(Kind kind) {
        return kind == Kind.TEXT ? nullString : nullNonString;
    }

    /** Whether a reader could end a record at this byte. Hadoop's also ends one at a lone CR. */
    boolean breaksLine(byte value) {
        return value == terminator || (value == '\r' && terminator == '\n');
    }

    boolean isDelimiterAt(byte[] bytes, int at, int end) {
        return bytes[at] == delimiter[0] && (delimiter.length == 1 || Bytes.startsWith(bytes, at, end, delimiter));
    }

    private static boolean choosesDelimiters(FileSettings settings) {
        return settings.option(FIELDS_TERMINATED_BY).isPresent()
                || settings.option(LINES_TERMINATED_BY).isPresent()
                || settings.option(ESCAPED_BY).isPresent();
    }

    private static TextSyntax resolve(
            FileSettings settings, String usualEncloser, String usualEscape, Set<Doubt> doubts) {
        Flavor flavor = Flavor.of(settings);
        int encloser = flavor == Flavor.HIVE ? NONE : ascii(encloser(settings).orElse(usualEncloser));
        int escape = ascii(settings.option(ESCAPED_BY).orElse(usualEscape));
        String nullString = settings.option(NULL_STRING).orElse(flavor.nullMarker());
        boolean oneMarker = flavor == Flavor.HIVE || flavor == Flavor.POSTGRESQL;
        TextSyntax syntax = new TextSyntax(
                flavor,
                settings.option(FIELDS_TERMINATED_BY)
                        .orElse(flavor == Flavor.HIVE ? "\001" : ",")
                        .getBytes(UTF_8),
                (byte) ascii(settings.option(LINES_TERMINATED_BY).orElse("\n")),
                encloser,
                encloser != NONE && settings.option(ENCLOSED_BY).isPresent()
                        ? Enclosing.EVERY_FIELD
                        : Enclosing.WHERE_NEEDED,
                escape == encloser ? NONE : escape,
                nullString,
                settings.option(NULL_NON_STRING).orElse(oneMarker ? nullString : flavor.nullMarker()),
                doubts);
        syntax.check();
        return syntax;
    }

    private void check() {
        int[] roles = IntStream.of(delimiter[0], terminator, encloser, escape)
                .filter(role -> role != NONE)
                .toArray();
        for (int index = 0; index < roles.length; index++) {
            int role = roles[index];
            if (role > 0 && Character.isLetterOrDigit(role)) {
                throw new UsageException("The letter or digit " + text(role) + " cannot be a delimiter."
                        + " If it was typed after a backslash, put both in quotes, as in '\\t'.");
            }
            if (IntStream.of(roles).limit(index).anyMatch(other -> other == role)) {
                throw new UsageException("The character " + BadValueException.quote(text(role))
                        + " has two roles. The delimiters, the encloser and the escape must differ.");
            }
        }
        for (String marker : new String[] {nullString, nullNonString}) {
            if (marker.contains(new String(delimiter, UTF_8))
                    || marker.chars().anyMatch(c -> c < 0x80 && breaksLine((byte) c))) {
                throw new UsageException("The NULL marker " + BadValueException.quote(marker) + " holds a delimiter.");
            }
            // These two write the marker as it is, where it must not run into what follows.
            if (flavor == Flavor.HIVE
                    ? escape != NONE && marker.endsWith(text(escape))
                    : flavor == Flavor.POSTGRESQL && encloser != NONE && marker.contains(text(encloser))) {
                throw new UsageException(
                        "The NULL marker " + BadValueException.quote(marker) + " would hide the delimiter after it.");
            }
        }
    }

    private static int ascii(String character) {
        if (character.isEmpty()) {
            return NONE;
        }
        if (character.length() > 1 || character.charAt(0) > 0x7f) {
            throw new UsageException("A line terminator, an encloser or an escape must be one ASCII character, and "
                    + BadValueException.quote(character) + " is not.");
        }
        return character.charAt(0);
    }

    private static String text(int character) {
        return character == NONE ? "" : String.valueOf((char) character);
    }
}
