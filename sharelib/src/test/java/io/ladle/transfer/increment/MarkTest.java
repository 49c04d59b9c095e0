package io.ladle.transfer.increment;

import static io.ladle.testing.DataFiles.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a state's position still fits its table and its server. */
class MarkTest extends LoadFixture {

    private void createRows(Site chosen, int rows) {
        create(chosen, "CREATE TABLE t (id " + chosen.serial() + " PRIMARY KEY, v int)");
        addRows(1, rows);
    }

    private void addRows(int first, int last) {
        database.execute("INSERT INTO t (v) SELECT seq FROM " + site.numbers(first, last));
    }

    private void truncate() {
        database.execute("TRUNCATE t" + (site == Site.MARIADB ? "" : " RESTART IDENTITY"));
    }

    @ParameterizedTest
    @EnumSource
    void keysThatStartOverAreAnErrorThatAFullRefreshMends(Site chosen) {
        createRows(chosen, 50);
        load(APPEND).succeeds();
        truncate();
        assertThat(load(APPEND).rows()).isZero();
        addRows(1, 5);

        assertThat(load(APPEND).failsWith(1)).contains("start at 51", "--full-refresh");
        load(APPEND, "--full-refresh").succeeds();
        addRows(6, 6);
        load(APPEND).succeeds();
        assertThat(ids(target)).isEqualTo(idsInTable());
    }

    @Test
    void keysThatStartedOverAndPassedTheMarkAreAnError() {
        createRows(Site.POSTGRES, 50);
        load(APPEND).succeeds();
        truncate();
        addRows(101, 160);

        assertThat(load(APPEND).failsWith(1)).contains("other rows", "--full-refresh");
    }

    @Test
    void keysThatStartOverAfterADeleteAreAnError() {
        createRows(Site.POSTGRES, 50);
        load(APPEND).succeeds();
        database.execute("DELETE FROM t", "ALTER TABLE t ALTER id RESTART");
        addRows(101, 140);

        assertThat(load(APPEND).failsWith(1)).contains("other rows", "--full-refresh");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void purgingAndUpdatingDeliveredRowsIsNoError(Site chosen) {
        createRows(chosen, 50);
        load(APPEND).succeeds();
        for (String change : List.of(
                "UPDATE t SET v = -v", "DELETE FROM t WHERE id > 45", "DELETE FROM t WHERE id < 20", "DELETE FROM t")) {
            database.execute(change);
            assertThat(load(APPEND).rows()).as(change).isZero();
        }
        addRows(1, 2);

        assertThat(load(APPEND).rows()).isEqualTo(2);
    }

    @Test
    void aTruncateThatKeepsTheNumberingIsNoError() {
        createRows(Site.POSTGRES, 50);
        load(APPEND).succeeds();
        database.execute("TRUNCATE t");
        addRows(1, 2);

        assertThat(load(APPEND).rows()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE id = 100; VACUUM FULL t",
                "ALTER TABLE t ALTER id TYPE bigint; UPDATE t SET v = -v WHERE id <= 16",
                "ALTER TABLE t ALTER id TYPE bigint; DELETE FROM t WHERE id > 30",
                "UPDATE t SET v = -v; DELETE FROM t WHERE id = 100"
            })
    void upkeepOfATableIsNoError(String statements) {
        createRows(Site.POSTGRES, 100);
        load(APPEND).succeeds();
        database.execute(statements.split("; "));

        assertThat(load(APPEND).rows()).isZero();
        database.execute("UPDATE t SET v = v + 1000");
        addRows(1, 2);
        assertThat(load(APPEND).rows()).isEqualTo(2);
    }

    @Test
    void aRebindGoesOnAfterEveryRowWasUpdatedAndRewritten() {
        createRows(Site.POSTGRES, 50);
        load(APPEND).succeeds();
        database.execute("UPDATE t SET v = -v", "VACUUM FULL t");
        addRows(1, 2);
        assertThat(load(APPEND).failsWith(1)).contains("other rows");
        Cli.ladle("state", "set", state, "--rebind").succeeds();

        assertThat(load(APPEND).rows()).isEqualTo(2);
    }

    @Test
    void aStandbyThatLagsHasNothingNew() {
        try (PostgresServer primary = PostgresServer.start()) {
            site = Site.POSTGRES;
            TestDatabase written = primary.newDatabase();
            database = written;
            database.execute("CREATE TABLE t (id serial PRIMARY KEY, v int)");
            addRows(1, 5);
            try (PostgresServer standby = primary.startStandby()) {
                TestDatabase lagging = written.withUrl(standby.url("test_1"));
                TestDatabase replay = lagging.as(PostgresServer.SUPERUSER);
                replay.execute("SELECT pg_wal_replay_pause()");
                await().until(() ->
                        replay.rows("SELECT pg_get_wal_replay_pause_state()").contains("paused"));
                addRows(6, 40);
                database.execute("UPDATE t SET v = -v");
                load(APPEND).succeeds();
                addRows(41, 42);

                database = lagging;
                assertThat(load(APPEND).rows()).isZero();
                replay.execute("SELECT pg_wal_replay_resume()");
                await().until(() -> lagging.count("t") == 42);
                load(APPEND).succeeds();
                assertThat(ids(target)).isEqualTo(idsInTable());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"--where, id > 2", "--start-index, 3"})
    void aBadValueInARowThatIsNotOwedStopsNoRun(String flag, String value) {
        create(
                Site.MARIADB,
                "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, d date)",
                "INSERT INTO t VALUES (1, '2020-01-01'), (2, '2020-00-00'), (3, '2020-01-03'), (4, '2020-01-04')");
        assertThat(load(CHUNKS, flag, value).rows()).isEqualTo(2);
        database.execute("UPDATE t SET d = '2020-00-00' WHERE id = 3", "INSERT INTO t VALUES (5, '2020-01-05')");

        assertThat(load(CHUNKS, flag, value).rows()).isEqualTo(1);
    }

    @Test
    void aGrantOnTheImportedColumnsIsEnough() {
        createRows(Site.POSTGRES, 50);
        database.execute(
                "ALTER TABLE t ADD secret text",
                "REVOKE ALL ON t FROM " + database.readOnlyUser(),
                "GRANT SELECT (id, v) ON t TO " + database.readOnlyUser());
        assertThat(load(APPEND, "--columns", "id,v").rows()).isEqualTo(50);
        truncate();
        addRows(101, 160);

        assertThat(load(APPEND, "--columns", "id,v").failsWith(1)).contains("other rows");
    }

    @ParameterizedTest
    @EnumSource
    void keysThatStartOverBehindAQueryAreAnError(Site chosen) {
        createRows(chosen, 9);
        Object[] flags = {"--query", "SELECT id, v FROM t WHERE $CONDITIONS", "-m", 1, APPEND, "--check-column", "id"};
        loadAs(RunIdentity.fresh(), flags).succeeds();
        database.execute("UPDATE t SET v = -v");
        assertThat(loadAs(RunIdentity.fresh(), flags).rows())
                .as("the row with the last check value")
                .isEqualTo(1);
        for (String change : List.of("DELETE FROM t WHERE id = 9", "UPDATE t SET v = v - 9")) {
            database.execute(change);
            assertThat(loadAs(RunIdentity.fresh(), flags).rows()).as(change).isZero();
        }
        truncate();
        addRows(101, 103);

        assertThat(loadAs(RunIdentity.fresh(), flags).failsWith(1)).contains("other rows", "--full-refresh");
    }

    @ParameterizedTest
    @CsvSource({"1, 3", "101, 107"})
    void keysThatStartOverInPartitionsAreAnError(int firstValue, int lastValue) {
        create(
                Site.POSTGRES,
                "CREATE TABLE t (id serial PRIMARY KEY, v int) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF t FOR VALUES FROM (1) TO (4)",
                "CREATE TABLE high PARTITION OF t DEFAULT");
        addRows(1, 5);
        load(APPEND).succeeds();
        truncate();
        addRows(firstValue, lastValue);

        assertThat(load(APPEND).failsWith(1)).contains("passed over", "--full-refresh");
    }

    @ParameterizedTest
    @EnumSource
    void keysThatWereSeenEmptyAndHaveOtherRowsAreAnError(Site chosen) {
        createRows(chosen, 20);
        load(APPEND).succeeds();
        truncate();
        assertThat(load(APPEND).rows()).isZero();
        addRows(101, 125);

        assertThat(load(APPEND).failsWith(1)).contains("other rows", "--full-refresh");
    }

    @Test
    void aChosenStartFarBeyondTheTableIsAnError() {
        createRows(Site.POSTGRES, 50);

        assertThat(load(APPEND, "--last-value", 800).failsWith(1)).contains("after 800", "greatest key is 50");
        assertThat(load(APPEND, "--last-value", 50).rows()).isZero();
    }

    @Test
    void aChosenStartJustBeyondTheTableIsAnErrorOnceARowComesBehindIt() {
        createRows(Site.POSTGRES, 50);
        assertThat(load(APPEND, "--last-value", 80).rows()).isZero();
        addRows(51, 51);

        assertThat(load(APPEND, "--last-value", 80).failsWith(1)).contains("after 80", "the key 51");
    }

    @ParameterizedTest
    @EnumSource
    void aChosenStartWhoseRowWasDeletedIsNoError(Site chosen) {
        createRows(chosen, 20);
        database.execute("DELETE FROM t WHERE id = 20");
        assertThat(load(APPEND, "--last-value", 20).rows()).isZero();
        addRows(21, 22);
        load(APPEND, "--last-value", 20).succeeds();

        assertThat(ids(target)).isEqualTo(idsInTable().subList(19, 21));
    }

    @Test
    void aLastValueInTheFutureIsAnError() {
        create(Site.POSTGRES, "CREATE TABLE t (id int, changed timestamp)");

        assertThat(load(CHANGES, "--last-value", "2999-01-01 00:00:00").failsWith(1))
                .contains("2999", "--full-refresh");
    }

    @Test
    void theSummarySaysWhenTheStateWinsOverAStart() {
        createRows(Site.POSTGRES, 50);

        assertThat(load(APPEND, "--last-value", 10).succeeds().out()).doesNotContain("no effect");
        assertThat(load(APPEND, "--last-value", 10).succeeds().out()).contains("--last-value 10 had no effect");
        Cli.ladle("state", "set", state, "--rebind").succeeds();
        assertThat(load(CHUNKS, "--start-index", 3).succeeds().out()).contains("--start-index 3 had no effect");
    }

    @Test
    void anotherPostgresIsRefusedUntilARebindAndAPromotedStandbyPasses() {
        try (PostgresServer first = PostgresServer.start();
                PostgresServer other = PostgresServer.start()) {
            site = Site.POSTGRES;
            database = withRows(first.newDatabase(), 5);
            load(APPEND).succeeds();
            try (PostgresServer successor = first.startStandby()) {
                first.crash();
                database = database.withUrl(successor.url("test_1"));
                new TestDatabase(database.url(), PostgresServer.SUPERUSER, database.password())
                        .execute("SELECT pg_promote()");
                database.execute("INSERT INTO t VALUES (6)");
                assertThat(load(APPEND).rows()).isEqualTo(1);
            }

            database = withRows(other.newDatabase(), 8);
            assertRefusedUntilRebind();
        }
    }

    @Test
    @Tag("long")
    void anotherMariaDbIsRefusedUntilARebindAndAReplicaPasses() {
        try (MariaDbServer first = MariaDbServer.start("--log-bin", "--server-id=1");
                MariaDbServer replica = MariaDbServer.start("--server-id=2");
                MariaDbServer other = MariaDbServer.start("--log-bin", "--server-id=1")) {
            site = Site.MARIADB;
            replica.superuser()
                    .execute(
                            "SET GLOBAL gtid_slave_pos = '"
                                    + first.superuser()
                                            .rows("SELECT @@gtid_binlog_pos")
                                            .get(0) + "'",
                            "CHANGE MASTER TO master_host = '127.0.0.1', master_port = %d, master_user = '%s', master_password = '%s', master_use_gtid = slave_pos"
                                    .formatted(first.port(), MariaDbServer.SUPERUSER, MariaDbServer.PASSWORD),
                            "START SLAVE");
            database = withRows(first.newDatabase(), 5);
            load(APPEND).succeeds();
            database.execute("INSERT INTO t VALUES (6)");
            String written = database.rows("SELECT @@gtid_binlog_pos").get(0);
            assertThat(replica.superuser().rows("SELECT master_gtid_wait('" + written + "', 60)"))
                    .containsExactly("0");
            database = database.withUrl(replica.url("test_1"));
            assertThat(load(APPEND).rows()).isEqualTo(1);

            database = database.withUrl(first.url("test_1"));
            database.execute("INSERT INTO t VALUES (0)");
            assertThat(load(APPEND).rows()).isEqualTo(1);
            database = withRows(other.newDatabase(), 8);
            assertRefusedUntilRebind();
        }
    }

    private TestDatabase withRows(TestDatabase empty, int rows) {
        empty.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t SELECT seq FROM " + site.numbers(1, rows));
        return empty;
    }

    private void assertRefusedUntilRebind() {
        assertThat(load(APPEND).failsWith(1)).contains("another server", "state set --rebind");
        Cli.ladle("state", "set", state, "--rebind").succeeds();
        assertThat(load(APPEND).rows()).isEqualTo(2);
    }
}
