package io.ladle.database.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.BadValueException;
import io.ladle.row.CheckedWriter;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Values;
import java.util.List;

/** What the rows of one load are held to, with one limit for each column. */
public record Limits(List<Limit> byColumn) {
    /** The writer itself if no column has a limit. */
    public RowWriter guard(RowWriter writer) {
        if (byColumn.stream().allMatch(Limit.NONE::equals)) {
            return writer;
        }
        return new CheckedWriter(this::check, writer);
    }

    private void check(RowBatch batch) {
        for (int column = 0; column < byColumn.size(); column++) {
            Limit limit = byColumn.get(column);
            for (int row = 0; row < batch.size() && !limit.equals(Limit.NONE); row++) {
                check(limit, batch, row, column);
            }
        }
    }

    private static void check(Limit limit, RowBatch batch, int row, int column) {
        if (limit.equals(Limit.NO_NULL) && batch.isNull(row, column)) {
            throw new BadValueException(row, column, "null", "is NULL, which the column does not allow.");
        }

        if (limit.equals(Limit.NO_NULL) || batch.isNull(row, column)) {
            return;
        }
        try {
            Kind kind = batch.schema().column(column).kind();
            if (kind == Kind.TEXT || kind == Kind.BINARY) {
                int from = batch.offsetAt(row, column);
                limit.check(batch.heap(), from, from + batch.lengthAt(row, column));
            } else {
                byte[] text = Values.text(batch, row, column).getBytes(UTF_8);
                limit.check(text, 0, text.length);
            }
        } catch (BadValueException e) {
            throw e.at(row, column);
        }
    }
}
