package io.ladle.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.DataFiles;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** The PostgreSQL server of the races, with stock settings: its tables, and the checks against them. */
final class Warehouse implements AutoCloseable {
    private final Venue venue;
    private final PostgresServer server = PostgresServer.startWithStockSettings();
    private final TestDatabase database = server.newDatabase().as(PostgresServer.OWNER);
    private final Set<Shape> created = new HashSet<>();
    private final Map<String, List<String>> expected = new HashMap<>();
    private final Set<String> provenOutputs = new HashSet<>();

    Warehouse(Venue venue) {
        this.venue = venue;
    }

    TestDatabase database() {
        return database;
    }

    /** Creates the table if this is the first race to need it, and returns its name. */
    String table(Shape shape) {
        if (created.add(shape)) {
            settled(
                    "CREATE TABLE " + shape.table() + " (" + shape.columns() + ")",
                    "SELECT setseed(0.5)",
                    "INSERT INTO " + shape.table() + " SELECT " + shape.values() + " FROM generate_series(0, "
                            + (shape.rows() - 1) + ") g",
                    "ALTER TABLE " + shape.table() + " ADD PRIMARY KEY (" + shape.key() + ")",
                    "VACUUM (FREEZE, ANALYZE) " + shape.table());
        }
        return shape.table();
    }

    /** Runs statements, and then has the server write out what they changed, so that no timed run pays for it. */
    Step prepare(String... statements) {
        return () -> settled(statements);
    }

    private void settled(String... statements) {
        database.execute(statements);
        database.as(PostgresServer.SUPERUSER).execute("CHECKPOINT");
    }

    /** One psql for each script, all at once. */
    Step psql(List<String> scripts) {
        List<ProcessBuilder> clients = new ArrayList<>();
        for (String script : scripts) {
            List<String> command = new ArrayList<>(List.of(
                    server.program("psql").toString(),
                    "-qX1",
                    "-v",
                    "ON_ERROR_STOP=1",
                    "-U",
                    database.user(),
                    database.url().substring("jdbc:".length())));
            script.lines().forEach(line -> command.addAll(List.of("-c", line)));
            ProcessBuilder client = new ProcessBuilder(command);
            client.environment().put("PGPASSWORD", database.password());
            clients.add(client);
        }
        return venue.together(clients);
    }

    /** The options of a Spark view on a table or a parenthesised query. */
    String sparkOptions(String table) {
        return "url '" + database.url() + "?reWriteBatchedInserts=true', user '" + database.user() + "', password '"
                + database.password() + "', dbtable '" + table + "', fetchsize 10000, batchsize 10000";
    }

    /** Checks that a table holds exactly the rows of a query. */
    Step holds(String table, String query) {
        return () -> assertThat(checksum("SELECT * FROM " + table))
                .as(table)
                .isEqualTo(expected.computeIfAbsent(query, this::checksum));
    }

    /** Checks files by loading them into a table. Files with the same lines as some that passed need no second load. */
    Step filesHold(Callable<Path> files, String query, Object... exportFlags) {
        return () -> {
            Path directory = files.call();
            String output = query + fingerprint(directory.endsWith("*") ? directory.getParent() : directory);
            if (!provenOutputs.contains(output)) {
                database.execute(
                        "DROP TABLE IF EXISTS reloaded",
                        "CREATE UNLOGGED TABLE reloaded AS " + query + " WITH NO DATA");
                venue.ladle("export", database.flags(), "--table", "reloaded", "--export-dir", directory, exportFlags)
                        .then(holds("reloaded", query))
                        .run();
                database.execute("DROP TABLE reloaded");
                provenOutputs.add(output);
            }
        };
    }

    @Override
    public void close() {
        server.close();
    }

    private List<String> checksum(String query) {
        return database.rows("SELECT count(*), sum(hashtextextended(q::text, 0)::numeric) FROM (" + query + ") q");
    }

    /** The same for the same lines, in whatever order and in whichever files. */
    private static long fingerprint(Path directory) throws IOException {
        long sum = 0;
        byte[] buffer = new byte[1 << 20];
        for (Path file : DataFiles.visible(directory)) {
            long line = 0;
            try (InputStream in = Files.newInputStream(file)) {
                for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                    for (int at = 0; at < length; at++) {
                        line = Long.rotateLeft((line + buffer[at]) * 0x9E3779B97F4A7C15L, 29);
                        if (buffer[at] == '\n') {
                            sum += line;
                            line = 0;
                        }
                    }
                }
            }
            sum += line;
        }
        return sum;
    }
}
