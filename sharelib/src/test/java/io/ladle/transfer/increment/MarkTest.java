package io.ladle.transfer.increment;

import static io.ladle.testing.DataFiles.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
        addRows(101, 105);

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

    @Test
    void aChosenStartBeyondTheTableIsAnError() {
        createRows(Site.POSTGRES, 50);

        assertThat(load(APPEND, "--last-value", 80).failsWith(1)).contains("after 80", "greatest key is 50");
        assertThat(load(APPEND, "--last-value", 50).rows()).isZero();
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
