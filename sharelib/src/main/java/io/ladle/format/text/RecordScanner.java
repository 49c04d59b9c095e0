package io.ladle.format.text;

import io.ladle.row.RowBatch;
import io.ladle.row.text.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Finds where the records and fields of a stream lie, without copying or decoding them. It marks the bytes that may
 * have a role 64 at a time, and then visits only those.
 */
final class RecordScanner implements Closeable {
    /** Fields past this many are counted, but cannot be looked at. No database allows as many columns. */
    static final int MOST_FIELDS = 1 << 15;

    private static final int BUFFER_BYTES = 256 * 1024;
    private static final int BLOCK = 64;
    private static final int INCOMPLETE = -1;
    private static final long ONES = Words.repeat(1);

    /** Multiplying by this gathers the high bit of each byte into the top byte. */
    private static final long GATHER = 0x0002040810204081L;

    private final InputStream in;
    private final TextSyntax syntax;
    private final boolean trims;
    private final byte delimiter;
    private final int delimiterLength;
    private final byte terminator;
    private final long delimiters;
    private final long terminators;
    private final long enclosers;
    private final long escapes;
    private final int[] ends = new int[MOST_FIELDS];

    private byte[] buffer = new byte[BUFFER_BYTES + 2 * BLOCK];
    private long bufferPosition;
    private int limit;
    private boolean bufferIsAscii;
    private boolean drained;
    private int block = -BLOCK;
    private long marks;
    private int start;
    private int next;
    private int count;
    private int endOfCoding;

    /** Thrown for a record whose end never comes. Nothing after it can be trusted, so it cannot be set aside. */
    static final class EndlessRecord extends IOException {
        private static final long serialVersionUID = 1L;

        private final long position;

        EndlessRecord(long position, String problem) {
            super(problem);
            this.position = position;
        }

        long position() {
            return position;
        }
    }

    enum Padding {
        IS_DATA,
        IS_TRIMMED
    }

    /** @param position where in the file the stream is */
    RecordScanner(InputStream in, long position, TextSyntax syntax, Padding padding) {
        this.in = in;
        this.syntax = syntax;
        bufferPosition = position;
        trims = padding == Padding.IS_TRIMMED;
        delimiter = syntax.delimiter()[0];
        delimiterLength = syntax.delimiter().length;
        terminator = syntax.terminator();
        delimiters = Words.repeat(delimiter);
        terminators = Words.repeat(terminator);
        enclosers = Words.repeat(syntax.encloser());
        escapes = Words.repeat(syntax.escape());
    }

    /** Moves to the next record; false at the end of the stream. */
    boolean next() throws IOException {
        while (!scan()) {
            if (!refill()) {
                return false;
            }
        }
        return true;
    }

    /** Passes one physical line, whatever it holds; false at the end of the stream. */
    boolean skipLine() throws IOException {
        int found = Bytes.find(buffer, next, limit, terminator, terminator);
        while (found == limit) {
            next = limit;
            if (!refill()) {
                return false;
            }
            found = Bytes.find(buffer, next, limit, terminator, terminator);
        }
        next = found + 1;
        block = next - BLOCK;
        marks = 0;
        return true;
    }

    /** The array that holds the record. At least eight more bytes follow it. */
    byte[] buffer() {
        return buffer;
    }

    long position() {
        return bufferPosition + start;
    }

    long nextPosition() {
        return bufferPosition + next;
    }

    int fieldCount() {
        return count;
    }

    int start() {
        return start;
    }

    /** Where the record ends, without its line ending. */
    int end() {
        return ends[(count - 1) & (MOST_FIELDS - 1)];
    }

    int startOf(int field) {
        return field == 0 ? start : ends[field - 1] + delimiterLength;
    }

    int endOf(int field) {
        return ends[field];
    }

    /** Whether some field is enclosed or holds an escape. */
    boolean isCoded() {
        return endOfCoding > start;
    }

    boolean isAscii() {
        return bufferIsAscii || Bytes.isAscii(buffer, start, end());
    }

    byte[] content() {
        return Arrays.copyOfRange(buffer, start, end());
    }

    private boolean scan() {
        byte[] bytes = buffer;
        long pending = marks;
        int base = block;
        int fields = 0;
        while (true) {
            while (pending == 0) {
                base += BLOCK;
                if (base >= limit) {
                    return false;
                }
                pending = marksFrom(base);
            }
            int at = base + Long.numberOfTrailingZeros(pending);
            pending &= pending - 1;
            if (bytes[at] == delimiter && (delimiterLength == 1 || syntax.isDelimiterAt(bytes, at, limit))) {
                ends[fields++ & (MOST_FIELDS - 1)] = at;
            } else if (bytes[at] == terminator) {
                marks = pending;
                block = base;
                endRecord(at, fields);
                return true;
            } else {
                int resume = pass(at, fields);
                if (resume == INCOMPLETE) {
                    return false;
                } else if (resume - base < BLOCK) {
                    pending &= -1L << (resume - base);
                } else {
                    base = resume - BLOCK;
                    pending = 0;
                }
            }
        }
    }

    private void endRecord(int at, int earlierFields) {
        start = next;
        next = at + 1;
        count = earlierFields + 1;
        boolean crlf =
                at > start && at > endOfCoding && buffer[at - 1] == '\r' && terminator == '\n' && delimiter != '\r';
        ends[earlierFields & (MOST_FIELDS - 1)] = crlf ? at - 1 : at;
    }

    /** A bit for each byte of a block that has a role, and for a few that have none. */
    private long marksFrom(int base) {
        long found = 0;
        for (int offset = 0; offset < BLOCK; offset += 8) {
            long word = Words.get(buffer, base + offset);
            long gaps = word ^ delimiters;
            long others = ((word ^ terminators) - ONES) | ((word ^ enclosers) - ONES) | ((word ^ escapes) - ONES);
            long hits = ((others & ~word) | ((gaps - ONES) & ~gaps)) & Words.HIGH_BITS;
            found |= ((hits * GATHER) >>> 56) << offset;
        }
        return limit - base >= BLOCK ? found : found & ((1L << (limit - base)) - 1);
    }

    /** Where scanning goes on after a byte that may be an escape or may open an enclosed field. */
    private int pass(int at, int field) {
        int resume;
        if (buffer[at] == syntax.escape() && syntax.flavor() != Flavor.POSTGRESQL) {
            resume = at + 1 < limit ? at + 2 : INCOMPLETE;
        } else if (buffer[at] == syntax.encloser() && startsField(at, field)) {
            resume = afterClosingEncloser(at + 1);
        } else {
            return at + 1;
        }
        endOfCoding = resume;
        return resume;
    }

    private boolean startsField(int at, int field) {
        int first = field == 0 ? next : ends[(field - 1) & (MOST_FIELDS - 1)] + delimiterLength;
        while (trims && buffer[first] == ' ') {
            first++;
        }
        return first == at;
    }

    private int afterClosingEncloser(int from) {
        int at = from;
        while (true) {
            at = Bytes.find(buffer, at, limit, syntax.encloser(), syntax.escape());
            if (at + 1 >= limit) {
                return INCOMPLETE;
            }
            if (buffer[at] == syntax.encloser() && buffer[at + 1] != buffer[at]) {
                return at + 1;
            }
            at += 2;
        }
    }

    /** Keeps the unfinished record and reads on. A last record with no line ending is given one. */
    private boolean refill() throws IOException {
        int kept = limit - next;
        if (drained) {
            if (kept > 0) {
                throw new EndlessRecord(nextPosition(), "The file ends inside this record");
            }
            return false;
        }
        if (kept >= RowBatch.MAX_ROW_BYTES) {
            throw new EndlessRecord(
                    nextPosition(),
                    "This record is longer than " + (RowBatch.MAX_ROW_BYTES >> 20)
                            + " MiB, an eighth of the heap, which LADLE_OPTS=-Xmx2g would enlarge");
        }
        int capacity = buffer.length - 2 * BLOCK;
        byte[] target = buffer;
        if (kept > capacity / 2 && capacity < RowBatch.MAX_ROW_BYTES) {
            capacity = (int) Math.min(2L * capacity, RowBatch.MAX_ROW_BYTES);
            target = new byte[capacity + 2 * BLOCK];
        }
        System.arraycopy(buffer, next, target, 0, kept);
        buffer = target;
        bufferPosition += next;
        limit = kept + in.readNBytes(buffer, kept, capacity - kept);
        drained = limit < capacity;
        if (drained && limit > 0 && buffer[limit - 1] != terminator) {
            buffer[limit++] = terminator;
        }
        bufferIsAscii = Bytes.isAscii(buffer, 0, limit);
        next = 0;
        endOfCoding = 0;
        block = -BLOCK;
        marks = 0;
        return true;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
