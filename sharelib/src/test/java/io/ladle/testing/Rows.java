package io.ladle.testing;

import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as lists of canonical text, with {@code null} for NULL, which a test can write down and compare. */
public final class Rows {
    private Rows() {}

    /** One row. Unlike {@link List#of}, it takes nulls. */
    public static List<String> row(@Nullable String... values) {
        return Arrays.asList(values);
    }

    /** One batch, which the rows must fit. */
    public static RowBatch batch(Schema schema, List<List<String>> rows) {
        RowBatch batch = new RowBatch(schema);
        rows.forEach(row -> add(batch, row));
        return batch;
    }

    public static List<List<String>> of(RowBatch batch) {
        List<List<String>> rows = new ArrayList<>();
        for (int row = 0; row < batch.size(); row++) {
            String[] values = new String[batch.schema().width()];
            for (int column = 0; column < values.length; column++) {
                values[column] = batch.isNull(row, column) ? null : Values.text(batch, row, column);
            }
            rows.add(Arrays.asList(values));
        }
        return rows;
    }

    public static RowReader reader(List<List<String>> rows) {
        Iterator<List<String>> remaining = rows.iterator();
        return new RowReader() {
            @Override
            public boolean read(RowBatch batch) {
                batch.clear();
                while (remaining.hasNext() && !batch.isFull()) {
                    add(batch, remaining.next());
                }
                return batch.size() > 0;
            }

            @Override
            public void close() {}
        };
    }

    /** Reads to the end, and closes the reader. */
    public static List<List<String>> read(Schema schema, RowReader reader) throws IOException {
        try (reader) {
            List<List<String>> rows = new ArrayList<>();
            RowBatch batch = new RowBatch(schema);
            while (reader.read(batch)) {
                rows.addAll(of(batch));
            }
            return rows;
        }
    }

    /** Writes the rows, then finishes and closes the writer. Returns the writer's count. */
    public static long write(Schema schema, List<List<String>> rows, RowWriter writer) throws IOException {
        try (writer;
                RowReader reader = reader(rows)) {
            RowBatch batch = new RowBatch(schema);
            while (reader.read(batch)) {
                writer.write(batch);
            }
            return writer.finish();
        }
    }

    private static void add(RowBatch batch, List<String> row) {
        if (row.size() != batch.schema().width()) {
            throw new IllegalArgumentException(
                    row + " does not match the columns " + batch.schema().names());
        }
        for (int column = 0; column < row.size(); column++) {
            if (row.get(column) == null) {
                batch.setNull(column);
            } else {
                Values.set(batch, column, row.get(column));
            }
        }
        batch.endRow();
    }
}
