package io.ladle.transfer.increment;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import io.ladle.state.Seen;
import io.ladle.store.Digests;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Of the rows with one key value, those that arrived between two looks, as a record of version 1 describes them.
 *
 * @param now null to take all that are there when they are read
 */
record Arrivals(Schema schema, Seen before, @Nullable Seen now) implements RowFilter {

    @Override
    public int size() {
        return before.digests().size() + (now == null ? 0 : now.digests().size());
    }

    @Override
    public Pass start() {
        Pass delivered = among(before);
        Pass planned = now == null || !now.knowsEachRow() ? (batch, row) -> true : among(now);
        return (batch, row) -> planned.keeps(batch, row) && !delivered.keeps(batch, row);
    }

    /** Counts matter, since a table with no key can hold the same row twice. */
    private Pass among(Seen seen) {
        if (!schema.names().containsAll(seen.columns())) {
            throw new FailureException(
                    ErrorCode.STATE_MISMATCH,
                    "The state tells the last imported rows from new ones by the columns " + seen.columns()
                            + ". Import once more with those columns, or reload with --full-refresh.");
        }
        int[] columns =
                seen.columns().stream().mapToInt(schema.names()::indexOf).toArray();
        Map<Long, Integer> left = new HashMap<>();
        seen.digests().forEach(digest -> left.merge(digest, 1, Integer::sum));
        return (batch, row) -> !left.isEmpty() && take(left, digest(batch, row, columns));
    }

    private static boolean take(Map<Long, Integer> left, long digest) {
        boolean known = left.containsKey(digest);
        left.computeIfPresent(digest, (same, count) -> count == 1 ? null : count - 1);
        return known;
    }

    private static long digest(RowBatch batch, int row, int[] columns) {
        String[] values = new String[columns.length];
        for (int index = 0; index < columns.length; index++) {
            values[index] = batch.isNull(row, columns[index]) ? "" : "=" + Values.text(batch, row, columns[index]);
        }
        return Long.parseUnsignedLong(Digests.of(values), 16);
    }
}
