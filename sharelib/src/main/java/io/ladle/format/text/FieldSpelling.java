package io.ladle.format.text;

import static io.ladle.format.text.TextSyntax.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.format.FileSettings;
import io.ladle.format.text.TextSyntax.Enclosing;
import io.ladle.row.Kind;
import java.util.Arrays;
import java.util.Set;

/** How the values of one column, and its NULL, stand in a file: enclosed, escaped or as they are. */
final class FieldSpelling {
    /** What {@link #spell} and {@link #disguise} return when the syntax has no way. */
    static final int IMPOSSIBLE = -1;

    private static final byte[] MYSQL_NULL = {'\\', 'N'};
    private static final byte[] END_OF_COPY = {'\\', '.'};
    private static final Set<String> MARKERS_UNLIKE_VALUES = Set.of("", "null", "NULL", "\\N");

    private final TextSyntax syntax;
    private final int encloser;
    private final int escape;
    private final boolean postgresql;
    private final boolean mysqldump;
    private final boolean escapesBreaks;
    private final boolean alwaysEncloses;
    private final byte[] marker;
    private final byte[] writtenNull;

    FieldSpelling(TextSyntax syntax, Kind kind, FileSettings settings) {
        this.syntax = syntax;
        encloser = syntax.encloser();
        escape = syntax.escape();
        postgresql = syntax.flavor() == Flavor.POSTGRESQL;
        // With exactly these delimiters Sqoop passes mysqldump's literals through.
        mysqldump = syntax.flavor() == Flavor.MYSQL
                && encloser == '\''
                && escape == '\\'
                && syntax.delimiter()[0] == ','
                && syntax.terminator() == '\n'
                && syntax.enclosing() == Enclosing.WHERE_NEEDED;
        escapesBreaks = syntax.flavor() != Flavor.HIVE || settings.isOn(TextOptions.ESCAPE_CRLF);
        alwaysEncloses = syntax.enclosing() == Enclosing.EVERY_FIELD || (mysqldump && !isNumber(kind));
        marker = syntax.nullMarker(kind).getBytes(UTF_8);
        writtenNull = postgresql || mysqldump || syntax.flavor() == Flavor.HIVE ? marker : spelled(marker);
    }

    /** The most bytes that spelling a value of this length takes. */
    static int room(int length) {
        return Math.multiplyExact(length, 2) + 8;
    }

    static boolean isNumber(Kind kind) {
        return kind.isInteger()
                || kind.isDecimal()
                || kind == Kind.FLOAT
                || kind == Kind.DOUBLE
                || kind == Kind.BOOLEAN;
    }

    byte[] marker() {
        return marker;
    }

    /** Sqoop encloses and escapes the marker like a value. */
    byte[] writtenNull() {
        return writtenNull;
    }

    boolean alwaysEncloses() {
        return alwaysEncloses;
    }

    /** Whether a number or a date could spell the marker, as with {@code --null-non-string 0}. */
    boolean markerMayBeValue() {
        return !MARKERS_UNLIKE_VALUES.contains(new String(marker, UTF_8));
    }

    /** Whether a field, as it stands in the file, is NULL. */
    boolean isNull(byte[] field, int from, int to) {
        return Bytes.equal(field, from, to, marker)
                || Bytes.equal(field, from, to, writtenNull)
                || (syntax.flavor() == Flavor.MYSQL && Bytes.equal(field, from, to, MYSQL_NULL));
    }

    boolean holdsDelimiter(byte[] value, int from, int to) {
        for (int at = from; at < to; at++) {
            if (syntax.breaksLine(value[at]) || syntax.isDelimiterAt(value, at, to)) {
                return true;
            }
        }
        return false;
    }

    /** Writes a value so that it is one field, and returns where that ends. */
    int spell(byte[] value, int from, int to, byte[] out, int at) {
        if (encloser == NONE) {
            return bare(value, from, to, out, at);
        }
        boolean encloses = alwaysEncloses
                || holdsDelimiter(value, from, to)
                || (postgresql
                        ? Bytes.contains(value, from, to, encloser) || Bytes.equal(value, from, to, END_OF_COPY)
                        : escape == NONE && from < to && value[from] == encloser);
        return encloses ? enclosed(value, from, to, out, at) : bare(value, from, to, out, at);
    }

    /** Writes a value in a second way, for when its usual spelling would be taken for something else. */
    int disguise(byte[] value, int from, int to, byte[] out, int at) {
        if (encloser != NONE && (postgresql || !alwaysEncloses)) {
            return enclosed(value, from, to, out, at);
        }
        int end = spell(value, from, to, out, at);
        if (end == IMPOSSIBLE || from == to) {
            return IMPOSSIBLE;
        }
        if (escape != NONE) {
            return escapeNeedlessly(out, alwaysEncloses ? at + 1 : at, alwaysEncloses ? end - 1 : end, end);
        }
        if (encloser == NONE || end - at != to - from + 2) {
            return IMPOSSIBLE;
        }
        // Both "null" and null mean NULL here. CSV readers join the two parts of ""null, and nothing else writes it.
        out[at + 1] = (byte) encloser;
        System.arraycopy(value, from, out, at + 2, to - from);
        return end;
    }

    private int escapeNeedlessly(byte[] out, int from, int to, int end) {
        for (int at = from; at < to; at++) {
            if (out[at] == escape) {
                at++;
            } else if (syntax.flavor().unescaped(out[at]) == out[at]) {
                System.arraycopy(out, at, out, at + 1, end - at);
                out[at] = (byte) escape;
                return end + 1;
            }
        }
        return IMPOSSIBLE;
    }

    private int enclosed(byte[] value, int from, int to, byte[] out, int at) {
        int end = at;
        out[end++] = (byte) encloser;
        for (int index = from; index < to; index++) {
            int plain = mysqldump ? 0 : Bytes.find(value, index, to, encloser, escape) - index;
            System.arraycopy(value, index, out, end, plain);
            end += plain;
            index += plain;
            if (index == to) {
                break;
            }
            byte next = value[index];
            int letter = mysqldump ? "\n\r\0\032\"".indexOf(next) : -1;
            if (next == encloser || next == escape || letter >= 0) {
                out[end++] = (byte) (escape == NONE ? encloser : escape);
            }
            out[end++] = letter >= 0 ? (byte) "nr0Z\"".charAt(letter) : next;
        }
        out[end++] = (byte) encloser;
        return end;
    }

    private int bare(byte[] value, int from, int to, byte[] out, int at) {
        boolean escapes = escape != NONE && !postgresql;
        int end = at;
        for (int index = from; index < to; index++) {
            byte next = value[index];
            boolean breaks = syntax.breaksLine(next);
            if (breaks || syntax.isDelimiterAt(value, index, to)) {
                if (!escapes || (breaks && !escapesBreaks)) {
                    return IMPOSSIBLE;
                }
                out[end++] = (byte) escape;
                if (syntax.flavor() == Flavor.HIVE && (next == '\n' || next == '\r')) {
                    next = (byte) (next == '\n' ? 'n' : 'r');
                }
            } else if (escapes && (next == escape || next == encloser)) {
                out[end++] = (byte) escape;
            }
            out[end++] = next;
        }
        return end;
    }

    private byte[] spelled(byte[] value) {
        byte[] out = new byte[room(value.length)];
        return Arrays.copyOf(out, spell(value, 0, value.length, out, 0));
    }
}
