package io.ladle.database.postgresql;

import io.ladle.row.BadValueException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the server from rounding 1234 to 1200 in a {@code numeric(5,-2)}. To Ladle that column holds whole numbers, so
 * no earlier step would object.
 *
 * @param kept for each such column, what the text of a value that it keeps ends with
 */
record NegativeScales(Map<Integer, String> kept, RowWriter writer) implements RowWriter {
    private static final Pattern DECLARED = Pattern.compile("numeric\\(\\d+,-(\\d+)\\)");

    static RowWriter guard(Schema columns, RowWriter writer) {
        Map<Integer, String> kept = new HashMap<>();
        for (int column = 0; column < columns.width(); column++) {
            Matcher declared = DECLARED.matcher(columns.column(column).databaseType());
            if (declared.matches()) {
                kept.put(column, "0".repeat(Integer.parseInt(declared.group(1))));
            }
        }
        return kept.isEmpty() ? writer : new NegativeScales(kept, writer);
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        kept.forEach((column, zeros) -> {
            for (int row = 0; row < batch.size(); row++) {
                String text = batch.isNull(row, column) ? "0" : Values.text(batch, row, column);
                if (!text.endsWith(zeros) && !text.equals("0") && !text.equals("NaN")) {
                    throw new BadValueException(
                            row,
                            column,
                            text,
                            "would be rounded, as the column keeps only multiples of 1" + zeros + ".");
                }
            }
        });
        writer.write(batch);
    }

    @Override
    public long finish() throws IOException {
        return writer.finish();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
