package io.ladle.transfer.increment;

import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.state.Seen;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Of the rows with one key value, those that arrived between two looks.
 *
 * @param now null to take all that are there when they are read
 */
public record Arrivals(Seen before, @Nullable Seen now) implements Serializable {
    public RowReader filter(RowReader all, Schema schema) {
        Tally delivered = new Tally(before, schema);
        Tally planned = now == null || !now.knowsEachRow() ? null : new Tally(now, schema);
        RowBatch candidates = new RowBatch(schema);
        return new RowReader() {
            @Override
            public boolean read(RowBatch batch) throws IOException {
                batch.clear();
                while (batch.size() == 0 && all.read(candidates)) {
                    for (int row = 0; row < candidates.size(); row++) {
                        if ((planned == null || planned.take(candidates, row)) && !delivered.take(candidates, row)) {
                            batch.addRow(candidates, row);
                        }
                    }
                }
                return batch.size() > 0;
            }

            @Override
            public void close() throws IOException {
                all.close();
            }
        };
    }

    /** Counts matter, since a table with no key can hold the same row twice. */
    private static final class Tally {
        private final Map<Long, Integer> left = new HashMap<>();
        private final RowDigest digest;

        Tally(Seen seen, Schema schema) {
            seen.digests().forEach(each -> left.merge(each, 1, Integer::sum));
            digest = new RowDigest(schema, seen.columns());
        }

        boolean take(RowBatch batch, int row) {
            if (left.isEmpty()) {
                return false;
            }
            long key = digest.of(batch, row);
            boolean known = left.containsKey(key);
            left.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
            return known;
        }
    }
}
