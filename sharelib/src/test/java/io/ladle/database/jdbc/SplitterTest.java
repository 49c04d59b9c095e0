package io.ladle.database.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.database.DatabaseTestBase;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Key splits of random data, on tables that nothing changes, so that any snapshot may pass for a shared one. */
class SplitterTest extends DatabaseTestBase {
    @TempDir
    static Path directory;

    @Override
    protected TestDatabase start() {
        return TestDatabase.h2(directory);
    }

    @Test
    void aShareExceedsTheMeanByAtMostTheRowsOfOneKey() throws Exception {
        Random random = new Random(61);
        for (int round = 0; round < 60; round++) {
            int rows = random.nextInt(1, 300);
            int shares = random.nextInt(2, 9);
            int spread = random.nextInt(2, 62);
            double nulls = random.nextBoolean() ? 0 : random.nextDouble();
            String table = create("id INTEGER, k BIGINT");
            fill(
                    table,
                    rows,
                    id -> values(
                            id, random.nextDouble() < nulls ? null : random.nextLong() >> 63 - random.nextInt(spread)));
            long heaviest = Long.parseLong(server.rows("SELECT COUNT(*) FROM " + table + " GROUP BY k ORDER BY 1 DESC")
                    .get(0));

            List<List<List<String>>> read = new ArrayList<>();
            for (List<String> queries : database.source()
                    .split(all(table), new Snapshot("any"), by("k", shares))
                    .queries()) {
                read.add(read(Selection.ofQuery(queries.get(0))));
            }

            assertEachOnce(read, rows);
            assertThat(read)
                    .hasSizeLessThanOrEqualTo(shares)
                    .map(List::size)
                    .allMatch(size -> size <= rows / shares + 1 + heaviest);
        }
    }

    @Test
    void textCutsInAnyOrderLeaveNoGapAndNoOverlap() throws Exception {
        Random random = new Random(88);
        String table = create("id INTEGER, k VARCHAR(9)");
        fill(table, 100, id -> values(id, id % 9 == 0 ? null : Integer.toString(id, 36)));
        SplitKey key = new SplitKey("k", Column.of("k", ColumnType.of(Kind.TEXT)));

        for (int round = 0; round < 20; round++) {
            List<String> cuts = random.ints(5, 0, 120)
                    .mapToObj(cut -> "'" + Integer.toString(cut, 36) + "'")
                    .toList();
            List<List<List<String>>> read = new ArrayList<>();
            for (String condition : KeyRanges.conditions(key, cuts)) {
                read.add(read(all(table).where(condition)));
            }
            assertEachOnce(read, 100);
        }
    }
}
