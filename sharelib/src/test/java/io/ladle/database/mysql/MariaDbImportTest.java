package io.ladle.database.mysql;

import static io.ladle.testing.Cli.ladle;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chunks and increments, through the command. */
class MariaDbImportTest {
    @TempDir
    Path directory;

    private final TestDatabase database = MariaDbServer.shared().newDatabase().withUser(MariaDbServer.WATCHER);

    private Cli.Result nextChunk(TestDatabase as, Object... flags) {
        return ladle(
                "import",
                as.flags(),
                "--table",
                "events",
                "--chunk-size",
                20,
                "--state",
                directory.resolve("state"),
                "--target-dir",
                directory.resolve("out"),
                flags);
    }

    private Cli.Result append(TestDatabase as, Object... flags) {
        return ladle(
                "import",
                as.flags(),
                "--table",
                "events",
                "--incremental",
                "append",
                "--target-dir",
                directory.resolve("out"),
                flags);
    }

    @Test
    void withoutAStateASmallerKeyThatIsStillOpenIsWaitedFor() throws SQLException {
        database.execute("CREATE TABLE events (id INT AUTO_INCREMENT PRIMARY KEY)");
        try (Connection slow = database.connect();
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute("INSERT INTO events VALUES ()");
            database.execute("INSERT INTO events VALUES ()");

            Cli.Result early = append(database, "--writer-wait", 1);
            assertThat(early.rows()).isZero();
            assertThat(early.err()).contains("of user " + MariaDbServer.OWNER);
            slow.commit();
        }

        assertThat(append(database).rows()).isEqualTo(2);
    }

    @Test
    void withoutAStateAUserWhoCannotSeeWritersIsToldTheGrant() {
        database.execute("CREATE TABLE events (id INT PRIMARY KEY) SELECT seq id FROM seq_1_to_30");

        Cli.Result first = append(database.readOnly());

        assertThat(first.rows()).isEqualTo(30);
        assertThat(first.err()).contains("GRANT PROCESS", "--state");
    }

    @Test
    void timestampsDivideChunksExactlyAndTheUsersSqlKeepsTheServersZone() {
        database.execute(
                "CREATE TABLE events (at TIMESTAMP(6) NULL) SELECT FROM_UNIXTIME(1730611800.000001 + seq) at FROM seq_1_to_30");
        TestDatabase tokyo = new TestDatabase(
                database.url() + "?sessionVariables=time_zone='+09:00'", database.user(), database.password());

        assertThat(nextChunk(tokyo, "--check-column", "at").rows()).isEqualTo(20);
        assertThat(nextChunk(tokyo, "--check-column", "at").rows()).isEqualTo(10);
        assertThat(ladle(
                                "import",
                                tokyo.flags(),
                                "--table",
                                "events",
                                "--where",
                                "HOUR(at) = 14",
                                "--target-dir",
                                directory.resolve("local"))
                        .rows())
                .isEqualTo(30);
    }

    @Test
    void andSoItDoesWhereABoundIsInTheRepeatedHourOrBefore1970() {
        // Los Angeles shows 01:45 to 01:59 in summer time here, and then 01:00 to 01:14 in winter time.
        database.execute(
                "CREATE TABLE events (at TIMESTAMP NULL, KEY (at))",
                "SET STATEMENT time_zone = '+00:00' FOR INSERT INTO events SELECT FROM_UNIXTIME(1730623440 + 60 * seq) FROM seq_1_to_30");
        Object[] flags = {"--check-column", "at", "--where", "HOUR(at) = 1"};

        assertThat(nextChunk(database, flags).rows()).isEqualTo(20);
        assertThat(nextChunk(database, flags).rows()).isEqualTo(10);
        assertThat(ladle(
                                "import",
                                database.flags(),
                                "--table",
                                "events",
                                List.of(flags),
                                "--incremental",
                                "append",
                                "--last-value",
                                "1970-01-01 00:00:00",
                                "--target-dir",
                                directory.resolve("all"))
                        .rows())
                .isEqualTo(30);
    }

    @Test
    void aWrongPasswordOrDatabaseIsNotWorthARetry() {
        for (TestDatabase server : List.of(database, MariaDbServer.withMySqlUrl(database))) {
            assertThat(ladle("list-tables", new TestDatabase(server.url(), server.user(), "not-the-one").flags())
                            .failsWith(1))
                    .contains("Check --username");
            assertThat(ladle(
                                    "list-tables",
                                    new TestDatabase(server.url() + "x", server.user(), server.password()).flags())
                            .failsWith(1))
                    .contains("database's name");
        }
    }
}
