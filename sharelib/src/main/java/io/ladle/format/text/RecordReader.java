package io.ladle.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.format.text.FieldReader.Wrapping;
import io.ladle.row.BadValueException;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import java.nio.charset.MalformedInputException;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Turns one scanned record into the open row of a batch, or says why it cannot be one. */
final class RecordReader {
    private final TextSyntax syntax;
    private final List<String> names;
    private final @Nullable FieldReader[] fields;

    /** @param names the column of each field: one that is not wanted is passed over, and a nameless one must be empty */
    RecordReader(TextFile file, List<String> names, Schema wanted) {
        this.names = names;
        syntax = file.syntax();
        fields = new FieldReader[names.size()];
        FieldDecoder decoder = new FieldDecoder(syntax);
        List<String> wantedNames = wanted.names();
        boolean inOrder = names.equals(wantedNames);
        for (int field = 0; field < fields.length; field++) {
            int column = inOrder ? field : wantedNames.indexOf(names.get(field));
            if (column >= 0) {
                fields[field] = new FieldReader(file, wanted.column(column), column, decoder);
            }
        }
    }

    int width() {
        return fields.length;
    }

    /** @throws BadRecord with the open row partly set */
    void read(RecordScanner record, RowBatch batch) {
        int count = record.fieldCount();
        if (count != fields.length) {
            setMissingToNull(record, batch);
        }
        if (!record.isAscii()) {
            checkEncoding(record);
        }
        byte[] in = record.buffer();
        boolean coded = record.isCoded();
        if (coded && syntax.doubtsQuotes()) {
            checkForMergedRows(record);
        }
        int wrappings = 0;
        for (int field = 0; field < count; field++) {
            FieldReader reader = fields[field];
            int from = record.startOf(field);
            int to = record.endOf(field);
            if (reader == null) {
                passOver(field, in, from, to);
                continue;
            }
            try {
                if (coded) {
                    wrappings |= bit(reader.read(in, from, to, batch));
                } else {
                    reader.readPlain(in, from, to, batch);
                }
            } catch (BadValueException e) {
                throw reader.explain(e, new String(in, from, to - from, UTF_8));
            }
        }
        if (coded) {
            checkQuotedMarker(wrappings);
        }
    }

    /** Whether the record would be a good row. The batch is only for trying. */
    boolean accepts(RecordScanner record, RowBatch batch) {
        try {
            batch.clear();
            read(record, batch);
            return true;
        } catch (BadRecord e) {
            return false;
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private static int bit(Wrapping wrapping) {
        return 1 << wrapping.ordinal();
    }

    private void passOver(int field, byte[] in, int from, int to) {
        if (names.get(field).isEmpty()) {
            String value = new String(in, from, to - from, UTF_8);
            if (!value.isBlank() && !value.equals("\"\"")) {
                throw new BadRecord(
                        "",
                        "Field " + (field + 1) + " holds " + BadValueException.quote(value)
                                + ", but the header gives it no name.");
            }
        }
    }

    /** Only a Hive table has short records: those that were written before it gained a column. */
    private void setMissingToNull(RecordScanner record, RowBatch batch) {
        if (syntax.flavor() != Flavor.HIVE || record.fieldCount() > fields.length) {
            throw wrongCount(record);
        }
        for (int field = record.fieldCount(); field < fields.length; field++) {
            if (fields[field] != null) {
                batch.setNull(fields[field].column());
            }
        }
    }

    private BadRecord wrongCount(RecordScanner record) {
        int count = record.fieldCount();
        String hint = "";
        if (syntax.doubts().contains(TextSyntax.Doubt.BACKSLASHES)
                && Bytes.contains(record.buffer(), record.start(), record.end(), '\\')) {
            hint = FieldReader.BACKSLASH_REMEDY;
        } else if (record.isCoded() && syntax.doubtsQuotes()) {
            hint = FieldReader.QUOTES_REMEDY;
        } else if (count > fields.length) {
            hint = " A value that holds the delimiter must be enclosed or escaped; see --input-optionally-enclosed-by"
                    + " and --input-escaped-by.";
        }
        return new BadRecord(
                "",
                "The record has " + count + (count == 1 ? " field" : " fields") + " instead of " + fields.length + "."
                        + hint);
    }

    private void checkEncoding(RecordScanner record) {
        for (int field = 0; field < record.fieldCount(); field++) {
            int from = record.startOf(field);
            int length = record.endOf(field) - from;
            if (!isUtf8(record.buffer(), from, length)) {
                throw new BadRecord(
                        names.get(field),
                        "The value "
                                + BadValueException.quote(new String(record.buffer(), from, length, UTF_8))
                                + " is not UTF-8. Name the file's encoding, as in --input-encoding windows-1252.");
            }
        }
    }

    private static boolean isUtf8(byte[] bytes, int from, int length) {
        try {
            // The byte after the field is included, since Hadoop's check passes a character that is cut short at the
            // end.
            Text.validateUTF8(bytes, from, length + 1);
            return true;
        } catch (MalformedInputException e) {
            return false;
        }
    }

    /** Two stray quotes in an unquoted file look like one value that spans the rows between them. */
    private void checkForMergedRows(RecordScanner record) {
        byte[] in = record.buffer();
        int end = record.end();
        if (!Bytes.contains(in, record.start(), end, syntax.terminator())) {
            return;
        }
        int count = 1;
        for (int at = record.start(); at <= end; at++) {
            if (at == end || in[at] == syntax.terminator()) {
                if (count != fields.length) {
                    return;
                }
                count = 1;
            } else if (syntax.isDelimiterAt(in, at, end)) {
                count++;
            }
        }
        throw new BadRecord(
                "",
                "These lines are one row if the quotes enclose a value, and several if they do not."
                        + FieldReader.QUOTES_REMEDY);
    }

    /** A program that quotes every field quotes its NULLs too, so there the quotes do not tell NULL from text. */
    private void checkQuotedMarker(int wrappings) {
        if ((wrappings | bit(Wrapping.NEEDED))
                        == (bit(Wrapping.NEEDED) | bit(Wrapping.NEEDLESS) | bit(Wrapping.AROUND_MARKER))
                && syntax.enclosing() == TextSyntax.Enclosing.WHERE_NEEDED
                && syntax.flavor() == Flavor.STANDARD
                && !syntax.nullString().isEmpty()) {
            throw new BadRecord(
                    "",
                    "Every field is enclosed, so the enclosed " + BadValueException.quote(syntax.nullString())
                            + " could be NULL or text. Pass --input-enclosed-by '" + (char) syntax.encloser()
                            + "' if it is NULL, or another --input-null-string if it is text.");
        }
    }
}
