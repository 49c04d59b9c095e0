package io.ladle.transfer.dataset.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;

/** Replaces each LF, CR and 0x01 in text values, for formats that could keep them. */
final class DelimiterFilter {
    private final byte[] replacement;
    private final RowBatch filtered;

    DelimiterFilter(Schema schema, String replacement) {
        this.replacement = replacement.getBytes(UTF_8);
        filtered = new RowBatch(schema);
    }

    /** The same rows, in a batch that is reused. */
    RowBatch apply(RowBatch batch) {
        filtered.clear();
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < batch.schema().width(); column++) {
                if (batch.schema().column(column).kind() == Kind.TEXT && !batch.isNull(row, column)) {
                    int from = batch.offsetAt(row, column);
                    filter(batch.heap(), from, from + batch.lengthAt(row, column), column);
                } else {
                    filtered.copy(column, batch, row, column);
                }
            }
            filtered.endRow();
        }
        return filtered;
    }

    private void filter(byte[] text, int from, int to, int column) {
        int start = filtered.reserve(0);
        int kept = from;
        for (int at = from; at < to; at++) {
            if (text[at] == '\n' || text[at] == '\r' || text[at] == 1) {
                filtered.append(text, kept, at - kept);
                filtered.append(replacement, 0, replacement.length);
                kept = at + 1;
            }
        }
        filtered.append(text, kept, to - kept);
        filtered.setSlice(column, start, filtered.reserve(0) - start);
    }
}
