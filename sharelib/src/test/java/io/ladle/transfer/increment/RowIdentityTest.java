package io.ladle.transfer.increment;

import static io.ladle.testing.DataFiles.ids;
import static io.ladle.testing.DataFiles.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.PostgresServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows count as delivered, when rows are purged, updated, hidden for a while, or have no key. */
class RowIdentityTest extends LoadFixture {
    private static final String DAY = "'2024-01-02'";
    private static final String NEXT_DAY = "'2024-01-03'";
    private static final String TABLE = "CREATE TABLE t (id int, v int DEFAULT 0, changed date DEFAULT " + DAY + ")";
    private static final List<String> QUERY =
            List.of("--query", "SELECT * FROM t WHERE v >= 0 AND $CONDITIONS", "-m", "1");
    private static final List<String> BY_DAY = List.of("--incremental", "append", "--check-column", "changed");
    private static final List<String> CHUNKS_BY_DAY = List.of("--chunk-size", "10", "--check-column", "changed");

    private Cli.Result run(Object... flags) {
        return loadAs(RunIdentity.fresh(), flags).succeeds();
    }

    private void insert(int first, int last) {
        database.execute("INSERT INTO t (id) SELECT seq FROM " + site.numbers(first, last));
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, 5, changed", "POSTGRES, 6, changed", "POSTGRES, 6, v", "MARIADB, 6, changed"})
    void newRowsComeAfterAPurge(Site chosen, int last, String column) {
        create(chosen, TABLE);
        Object[] flags = {QUERY, APPEND, "--check-column", column};
        insert(1, 3);
        run(flags);
        database.execute("DELETE FROM t");
        insert(4, last);

        assertThat(run(flags).rows()).isEqualTo(last - 3);
        assertThat(run(flags).rows()).isZero();
        assertThat(ids(target)).hasSize(last).doesNotHaveDuplicates();
    }

    @Test
    void aUniqueColumnTellsANewRowFromAnUpdate() {
        create(Site.POSTGRES, TABLE.replace("id int", "id int NOT NULL UNIQUE"));
        insert(1, 3);
        load(BY_DAY).succeeds();
        database.execute("DELETE FROM t WHERE id < 3", "UPDATE t SET v = 1");
        insert(4, 5);

        load(BY_DAY).succeeds();

        assertThat(ids(target)).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"id AS order_uuid", "id AS paid_timestamp", "now() AS loaded", "concat(now(), '') AS loaded"})
    void aMergeFollowsEachUpdateWhateverElseIsSelected(String column) {
        create(Site.POSTGRES, TABLE);
        insert(1, 2);
        Object[] flags = {"--query", "SELECT id, v, changed, " + column + " FROM t WHERE $CONDITIONS", "-m", 1, MERGE};
        run(flags);
        for (int value : new int[] {1, 0}) {
            database.execute("UPDATE t SET v = " + value);
            run(flags);
            assertThat(lines(target)).hasSize(2).allMatch(line -> line.startsWith("," + value + ",", 1));
        }
    }

    @Test
    void anUpdateOfAllTheRowsOfAViewComes() {
        create(
                Site.POSTGRES,
                TABLE.replace("TABLE t", "TABLE base"),
                "CREATE VIEW t AS SELECT * FROM base",
                "INSERT INTO t SELECT seq, 0, date " + DAY + " + seq FROM generate_series(1, 5) seq");
        load(CHANGES).succeeds();
        database.execute("UPDATE t SET v = 1");

        assertThat(load(CHANGES).rows()).isEqualTo(5);
    }

    @Test
    void aColumnComputedFromTheClockIsRefusedWhereItWouldRepeatTheLookBack() {
        create(Site.POSTGRES, TABLE, "INSERT INTO t VALUES (1, 0, " + DAY + "), (2, 0, " + NEXT_DAY + ")");
        Object[] flags = {"--query", "SELECT t.*, concat(now(), '') AS loaded FROM t", CHANGES};
        run(flags);

        assertThat(loadAs(RunIdentity.fresh(), flags).failsWith(1)).contains("computed from the clock");
        assertThat(ids(target)).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "changes", "merge"})
    void aLaggingStandbyRepeatsNoRowAndUndoesNoChange(String kind) {
        create(Site.STANDBY, TABLE.replace("id int", "id int PRIMARY KEY"));
        Object[] flags = kind.equals("append")
                ? new Object[] {QUERY, BY_DAY}
                : new Object[] {"--table", "t", kind.equals("merge") ? MERGE : CHANGES};
        insert(1, 1);
        run(flags);
        List<String> delivered = new ArrayList<>();
        Site.whileReplayIsPaused(() -> {
            insert(2, 3);
            database.execute("UPDATE t SET v = 1 WHERE id = 1");
            Object[] rest = {"--target-dir", target, "--state", state, flags};
            assertThat(Cli.ladle("import", database.readOnly().flags(), rest).rows())
                    .isEqualTo(3);
            delivered.addAll(lines(target));

            Cli.Result behind = Cli.ladle("import", Site.laggingReader(database), rest);
            assertThat(behind.rows()).isZero();
            assertThat(behind.err()).contains("standby is behind");
        });
        insert(4, 4);

        assertThat(run(flags).rows()).isEqualTo(1);
        assertThat(lines(target)).containsAll(delivered).hasSize(delivered.size() + 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatMeetsTheFilterAgainDoesNotComeAgain(boolean followsChanges) {
        create(Site.POSTGRES, TABLE);
        Object[] flags = {QUERY, followsChanges ? CHANGES : BY_DAY};
        insert(1, 2);
        run(flags);
        database.execute(
                "UPDATE t SET v = -1 WHERE id = 1",
                "INSERT INTO t VALUES (3, 0, " + (followsChanges ? NEXT_DAY : DAY) + ")");
        run(flags);
        database.execute("UPDATE t SET v = 0");
        run(flags);

        assertThat(ids(target)).containsExactly(1L, 2L, 3L);
    }

    private void deliverFiveRowsOfADayInTwoChunks() {
        create(Site.POSTGRES, TABLE);
        insert(1, 4);
        run(QUERY, CHUNKS_BY_DAY);
        insert(5, 5);
        loadAs(new RunIdentity("second", "1"), QUERY, CHUNKS_BY_DAY).succeeds();
    }

    @Test
    void aRetryTakesNoRowOfAnotherRun() throws IOException {
        deliverFiveRowsOfADayInTwoChunks();
        database.execute("UPDATE t SET v = 1 WHERE id = 5");
        FileUtils.deleteDirectory(target.resolve("chunk=2").toFile());

        loadAs(new RunIdentity("second", "1"), QUERY, CHUNKS_BY_DAY).succeeds();
        run(QUERY, CHUNKS_BY_DAY);

        assertThat(ids(target)).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aRerunThatCannotFindItsRowsIsRefused() {
        deliverFiveRowsOfADayInTwoChunks();
        database.execute("INSERT INTO t VALUES (6, 0, " + NEXT_DAY + ")");
        run(QUERY, CHUNKS_BY_DAY);
        database.execute("UPDATE t SET v = 1 WHERE id = 5");

        assertThat(loadAs(new RunIdentity("second", "2"), QUERY, CHUNKS_BY_DAY).failsWith(1))
                .contains("cannot be found again");
        assertThat(ids(target)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void aGrantOnTheImportedColumnsIsEnough() {
        create(
                Site.POSTGRES,
                TABLE.replace("id int", "ssn serial PRIMARY KEY, id int"),
                "REVOKE ALL ON t FROM " + PostgresServer.READER,
                "GRANT SELECT (id, changed) ON t TO " + PostgresServer.READER);
        assertThat(load(BY_DAY).failsWith(1)).contains("permission denied");
        for (int id = 1; id <= 2; id++) {
            insert(id, id);
            load(BY_DAY, "--columns", "id,changed").succeeds();
        }

        assertThat(ids(target)).containsExactly(1L, 2L);
    }

    @Test
    void aGapBehindAFilterOutlastsTheLookBack() {
        create(
                Site.MARIADB,
                "CREATE TABLE t (id int PRIMARY KEY, v int DEFAULT 0)",
                "INSERT INTO t (id) VALUES (1), (3)");
        for (int step = 0; step < 4; step++) {
            setClockAhead(13L * step);
            insert(4 + step, 4 + step);
            load(APPEND, "--where", "v = 0").succeeds();
        }
        insert(2, 2);
        load(APPEND, "--where", "v = 0").succeeds();

        assertThat(ids(target)).isEqualTo(idsInTable());
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "changed"})
    void aWiderFilterAppliesFromThePositionOn(String column) {
        create(Site.POSTGRES, TABLE.replace("id int", "id int PRIMARY KEY"));
        String insert = "INSERT INTO t SELECT g, g %% 2, date " + DAY + " + g FROM unnest(ARRAY[%s]) g";
        database.execute(insert.formatted("1, 2, 5"));
        load(APPEND, "--check-column", column, "--where", "v = 1").succeeds();
        Cli.ladle("state", "set", state, "--rebind").succeeds();
        assertThat(load(APPEND, "--check-column", column).rows()).isZero();

        database.execute(insert.formatted("4, 6"));
        load(APPEND, "--check-column", column).succeeds();

        assertThat(ids(target)).containsExactly(1L, 4L, 5L, 6L);
    }
}
