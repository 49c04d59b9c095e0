package io.ladle.format.text;

import io.ladle.format.FileSettings;
import io.ladle.format.FileWriter;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Special;
import io.ladle.row.text.NumberPrinter;
import io.ladle.row.text.TimePrinter;
import io.ladle.row.text.ValuePrinter;
import io.ladle.row.text.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Writes rows as text. Common values that need no protection take a shortcut; a {@link FieldWriter} takes the rest. */
final class TextWriter implements FileWriter {
    private static final int INTEGER = 0;
    private static final int DECIMAL = 1;
    private static final int DATE = 2;
    private static final int TEXT = 3;
    private static final int NO_SHORTCUT = 4;

    private static final int DECLINED = -1;
    private static final long ONES = Words.repeat(1);

    /** Below this are LF, CR, tab and 0x01, so one comparison finds them all. */
    private static final int LOW_CONTROLS = 0x0e;

    private final OutputStream out;
    private final OutputBuffer buffer;
    private final Map<String, Long> tallies = new TreeMap<>();
    private final FieldWriter[] fields;
    private final int[] shortcuts;
    private final int[] scales;
    private final long delimiter;
    private final int delimiterLength;
    private final byte terminator;
    private final long delimiters;
    private final long enclosers;
    private final long escapes;
    private final byte[] textMarker;
    private int used;
    private long rows;

    TextWriter(OutputStream out, Schema schema, FileSettings settings) {
        this.out = out;
        TextSyntax syntax = TextSyntax.forWriting(settings);
        int markerRoom = FieldSpelling.room(
                3 * (syntax.nullString().length() + syntax.nullNonString().length()));
        buffer = new OutputBuffer(out, schema.width() * (ValuePrinter.ROOM + markerRoom));
        fields = new FieldWriter[schema.width()];
        shortcuts = new int[fields.length];
        scales = new int[fields.length];
        for (int column = 0; column < fields.length; column++) {
            fields[column] = new FieldWriter(syntax, schema.column(column).type(), settings, buffer, tallies);
            shortcuts[column] = shortcut(schema.column(column).kind(), fields[column], syntax);
            scales[column] = schema.column(column).type().scale();
        }
        delimiter = Words.get(Arrays.copyOf(syntax.delimiter(), 8), 0);
        delimiterLength = syntax.delimiter().length;
        terminator = syntax.terminator();
        delimiters = Words.repeat(syntax.delimiter()[0]);
        enclosers = Words.repeat(syntax.encloser());
        // The databases' own text gives a backslash a meaning even where it is no escape.
        boolean direct = syntax.flavor() == Flavor.POSTGRESQL || syntax.flavor() == Flavor.MYSQL;
        escapes = Words.repeat(direct && syntax.escape() == TextSyntax.NONE ? '\\' : syntax.escape());
        textMarker = new FieldSpelling(syntax, Kind.TEXT, settings).marker();
    }

    private static int shortcut(Kind kind, FieldWriter field, TextSyntax syntax) {
        if (kind == Kind.TEXT) {
            return field.spelling().alwaysEncloses() || syntax.terminator() >= LOW_CONTROLS ? NO_SHORTCUT : TEXT;
        }
        if (!field.isHarmless()) {
            return NO_SHORTCUT;
        }
        return kind.isInteger() ? INTEGER : kind == Kind.DECIMAL ? DECIMAL : kind == Kind.DATE ? DATE : NO_SHORTCUT;
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            used = row(batch, row, buffer.reserve(used, 0));
        }
        rows += batch.size();
    }

    private int row(RowBatch batch, int row, int start) throws IOException {
        byte[] bytes = buffer.bytes();
        int at = start;
        for (int column = 0; column < shortcuts.length; column++) {
            int end =
                    batch.isNull(row, column) ? fields[column].writeNull(at) : shortcut(batch, row, column, bytes, at);
            if (end == DECLINED) {
                end = fields[column].write(batch, row, column, at);
                bytes = buffer.bytes();
            }
            Words.put(bytes, end, delimiter);
            at = end + delimiterLength;
        }
        bytes[at - delimiterLength] = terminator;
        return at - delimiterLength + 1;
    }

    private int shortcut(RowBatch batch, int row, int column, byte[] bytes, int at) {
        long value = batch.longAt(row, column);
        return switch (shortcuts[column]) {
            case INTEGER -> NumberPrinter.integer(value, bytes, at);
            case DECIMAL ->
                value == Special.NOT_A_NUMBER ? DECLINED : NumberPrinter.decimal(value, scales[column], bytes, at);
            case DATE ->
                value < TimePrinter.FIRST_DAY || value > TimePrinter.LAST_DAY
                        ? DECLINED
                        : TimePrinter.date(value, bytes, at);
            case TEXT -> text(batch.heap(), batch.offsetAt(row, column), batch.lengthAt(row, column), bytes, at);
            default -> DECLINED;
        };
    }

    /** Copies a text eight bytes at a time, unless it finds a byte that may need protection. */
    private int text(byte[] heap, int from, int length, byte[] bytes, int at) {
        if (at == 0
                || length > buffer.limit() - at
                || length + 8 > heap.length - from
                || (length == textMarker.length && (length == 0 || heap[from] == textMarker[0]))) {
            return DECLINED;
        }
        int done = 0;
        long word = Words.get(heap, from);
        long found = 0;
        while (length - done >= 8) {
            Words.put(bytes, at + done, word);
            found |= suspects(word);
            done += 8;
            word = Words.get(heap, from + done);
        }
        Words.put(bytes, at + done, word);
        found |= suspects(word) & ((1L << (8 * (length - done))) - 1);
        return found == 0 ? at + length : DECLINED;
    }

    /** Marks the first byte that is a low control or has a role, and perhaps later ones. */
    private long suspects(long word) {
        long delimiterGaps = word ^ delimiters;
        long marks = (word - LOW_CONTROLS * ONES) | ((word ^ enclosers) - ONES) | ((word ^ escapes) - ONES);
        return ((marks & ~word) | ((delimiterGaps - ONES) & ~delimiterGaps)) & Words.HIGH_BITS;
    }

    @Override
    public long finish() throws IOException {
        buffer.flush(used);
        used = 0;
        out.close();
        return rows;
    }

    @Override
    public Map<String, Long> tallies() {
        return Map.copyOf(tallies);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
