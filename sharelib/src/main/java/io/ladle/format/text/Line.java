package io.ladle.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A record near the top of a file, as text, to be judged as a title, a header or a row.
 *
 * @param values each cut to a length that no column's name exceeds
 */
record Line(long position, long nextPosition, List<String> values) {
    private static final int LONGEST_VALUE = 16 * 1024;

    static Line of(RecordScanner record, TextSyntax syntax) {
        FieldDecoder decoder = new FieldDecoder(syntax);
        List<String> values = new ArrayList<>();
        for (int field = 0; field < Math.min(record.fieldCount(), RecordScanner.MOST_FIELDS); field++) {
            int from = record.startOf(field);
            decoder.decode(record.buffer(), from, Math.max(from, Math.min(record.endOf(field), from + LONGEST_VALUE)));
            values.add(new String(decoder.bytes(), 0, decoder.length(), UTF_8));
        }
        return new Line(record.position(), record.nextPosition(), values);
    }

    long filled() {
        return values.stream().filter(value -> !value.isBlank()).count();
    }

    /** Whether a space follows every delimiter, or precedes every one. */
    boolean isPadded() {
        int last = values.size() - 1;
        return last > 0
                && (values.stream().skip(1).allMatch(value -> value.startsWith(" "))
                        || values.stream().limit(last).allMatch(value -> value.endsWith(" ")));
    }

    /** The same text, as another delimiter would divide it. */
    Line cutAt(char delimiter) {
        String text = String.join(" ", values);
        return new Line(position, nextPosition, List.of(text.split(Pattern.quote(String.valueOf(delimiter)), -1)));
    }
}
