package io.ladle.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.Schema;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A record near the top of a file, as text, to be judged as a title, a header or a row.
 *
 * @param values each cut to a length that no column's name exceeds
 */
record Line(long position, long nextPosition, List<String> values) {
    private static final int LONGEST_NAME = 1024;
    private static final Pattern NO_LETTER_OR_DIGIT = Pattern.compile("[^\\p{L}\\p{N}]");

    static Line of(RecordScanner record, Syntax syntax) {
        FieldDecoder decoder = new FieldDecoder(syntax);
        List<String> values = new ArrayList<>();
        for (int field = 0; field < Math.min(record.fieldCount(), RecordScanner.MOST_FIELDS); field++) {
            int from = record.startOf(field);
            decoder.decode(record.buffer(), from, Math.max(from, Math.min(record.endOf(field), from + LONGEST_NAME)));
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

    /** The values, each replaced by the column that it names, if any: exactly, else in any case, else in other words. */
    List<String> asNames(Schema schema) {
        List<String> columns = schema.names();
        List<String> names = new ArrayList<>(values.stream().map(String::strip).toList());
        for (UnaryOperator<String> key :
                List.<UnaryOperator<String>>of(name -> name.toLowerCase(Locale.ROOT), Line::loosely)) {
            List<String> keys = columns.stream().map(key).toList();
            names.replaceAll(name -> {
                String wanted = columns.contains(name) ? "" : key.apply(name);
                int found = wanted.isEmpty() ? -1 : keys.indexOf(wanted);
                return found >= 0 && found == keys.lastIndexOf(wanted) ? columns.get(found) : name;
            });
        }
        return names;
    }

    /** Whether some value is the name of the column in its place. */
    static boolean namesAColumnInPlace(List<String> names, Schema schema) {
        return IntStream.range(0, Math.min(names.size(), schema.width()))
                .anyMatch(place -> names.get(place).equals(schema.column(place).name()));
    }

    private static String loosely(String name) {
        return NO_LETTER_OR_DIGIT
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
                .replaceAll("");
    }
}
