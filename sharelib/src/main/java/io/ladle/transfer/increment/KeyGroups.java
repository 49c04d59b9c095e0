package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.Source;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.state.Seen;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Takes note of the rows that share one key value.
 *
 * @param identifying the columns that tell such rows apart
 */
record KeyGroups(Source source, Snapshot snapshot, Schema schema, List<String> identifying) {
    Seen of(Selection group) throws SQLException, IOException {
        return of(group, identifying);
    }

    /**
     * Looks again at a group of which some rows have been delivered.
     *
     * @param what completes "rows ...", such as "with day 2024-01-31"
     */
    Seen again(Selection group, Seen before, String what) throws SQLException, IOException {
        Seen now = of(group, before.columns().isEmpty() ? identifying : before.columns());
        if (before.knowsEachRow()) {
            return now;
        }
        if (now.rows() > before.rows()) {
            throw new FailureException(before.rows() + " rows " + what + " have been imported, and now there are "
                    + now.rows() + ". Among more than " + Seen.MOST_DIGESTS + " rows with one key, Ladle cannot tell"
                    + " which are new. Import those separately and go on with \"ladle state set\", or choose a finer"
                    + " --check-column.");
        }
        return Seen.counted(now.rows());
    }

    static boolean hasNewRows(Seen before, Seen now) {
        if (!before.knowsEachRow() || !now.knowsEachRow()) {
            return before.knowsEachRow();
        }
        Map<Long, Long> delivered = counts(before);
        return counts(now).entrySet().stream()
                .anyMatch(row -> row.getValue() > delivered.getOrDefault(row.getKey(), 0L));
    }

    private static Map<Long, Long> counts(Seen seen) {
        return seen.digests().stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }

    private Seen of(Selection group, List<String> columns) throws SQLException, IOException {
        long rows = source.count(group);
        if (rows == 0 || rows > Seen.MOST_DIGESTS) {
            return Seen.counted(rows);
        }
        RowDigest digest = new RowDigest(schema, columns);
        List<Long> digests = new ArrayList<>();
        try (RowReader reader = source.read(source.query(group, snapshot), schema)) {
            for (RowBatch batch = new RowBatch(schema); reader.read(batch); ) {
                for (int row = 0; row < batch.size(); row++) {
                    digests.add(digest.of(batch, row));
                }
            }
        }
        return new Seen(digests.size(), columns, digests);
    }
}
