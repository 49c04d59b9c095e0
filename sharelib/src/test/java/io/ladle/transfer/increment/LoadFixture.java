package io.ladle.transfer.increment;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A load of the table {@code t} with a state, and transactions that stay open across its runs. */
abstract class LoadFixture {
    static final List<String> CHUNKS = List.of("--chunk-size", "10000000");
    static final List<String> APPEND = List.of("--incremental", "append");
    static final List<String> CHANGES =
            List.of("--incremental", "lastmodified", "--check-column", "changed", "--append");
    static final List<String> MERGE =
            List.of("--incremental", "lastmodified", "--check-column", "changed", "--merge-key", "id");

    @TempDir
    Path scratch;

    Path target;
    Path state;
    Site site;
    TestDatabase database;

    private final List<Connection> connections = new ArrayList<>();

    @BeforeEach
    void choosePaths() {
        target = scratch.resolve("target");
        state = scratch.resolve("state");
    }

    @AfterEach
    void disconnect() throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }

    void create(Site chosen, String... statements) {
        site = chosen;
        database = chosen.newDatabase();
        database.execute(statements);
    }

    /** Runs the statements in a transaction, and leaves it open. */
    Connection begin(String... statements) throws SQLException {
        Connection connection = database.connect();
        connections.add(connection);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        execute(connection, statements);
        return connection;
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Lets MariaDB's clock stand so many hours ahead for the next runs. */
    void setClockAhead(long hours) {
        long seconds = Instant.now().plus(Duration.ofHours(hours)).getEpochSecond();
        database = database.withUrl(database.url().replaceAll("\\?.*", "") + "?sessionVariables=timestamp=" + seconds);
    }

    Cli.Result load(Object... flags) {
        return loadAs(RunIdentity.fresh(), "--table", "t", flags);
    }

    Cli.Result loadAs(RunIdentity identity, Object... flags) {
        return Cli.ladleAs(identity, "import", site.reader(database), "--target-dir", target, "--state", state, flags);
    }

    List<Long> idsInTable() {
        return database.rows("SELECT id FROM t ORDER BY id").stream()
                .map(Long::valueOf)
                .toList();
    }
}
