package io.ladle.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A million lineitem rows out of MariaDB and into it. */
final class MariaDbRaces {
    private static final Shape MILLION = Shape.lineitem(1_000_000);
    private static final String TEXT = "for-mariadb";

    private final Venue venue;
    private final Track track;
    private MariaDbServer server;
    private TestDatabase database;

    MariaDbRaces(Venue venue, Track track) {
        this.venue = venue;
        this.track = track;
    }

    List<Race> races() {
        return List.of(
                new Race("mariadb-import", "MariaDB to text, 1 million rows", 2.5, this::toText),
                new Race(
                        "mariadb-export",
                        "Text to MariaDB, staged, 1 million rows",
                        3,
                        () -> fromText("--staging-table", "staging")),
                new Race("mariadb-stream", "Text to MariaDB, 1 million rows", Race.USUAL_RATIO, this::fromText));
    }

    private Race.Field toText() throws Exception {
        start();
        Path out = venue.path("out");
        List<Object> flags = List.of("--table", "source", "--target-dir", track.place("out"));
        Step check = emptyTables()
                .then(() -> loadByClient(track.fetch("out"), "target").run())
                .then(this::targetEqualsSource);
        Step dump = () -> {
            Files.createDirectories(out);
            ProcessBuilder client = client("--quick", "--batch", "--skip-column-names", "-e", "SELECT * FROM source");
            venue.together(List.of(client.redirectOutput(out.resolve("part").toFile())))
                    .run();
        };
        return new Race.Field(
                track.delete("out"),
                List.of(
                        Entrant.ladle(track.ladle("import", track.login(database), flags), check),
                        Entrant.peer(
                                "Sqoop",
                                track.sqoop("import", forSqoop(), flags, "--split-by", "l_orderkey", "-m", 2),
                                check),
                        Entrant.client(
                                "mariadb",
                                dump,
                                () -> assertThat(DataFiles.lines(out)).hasSize((int) MILLION.rows()))));
    }

    private Race.Field fromText(String... staging) throws Exception {
        start();
        List<Object> flags = List.of("--table", "target", List.of(staging), "--export-dir", track.place(TEXT));
        return new Race.Field(
                emptyTables(),
                List.of(
                        Entrant.ladle(track.ladle("export", track.login(database), flags), this::targetEqualsSource),
                        Entrant.peer(
                                "Sqoop", track.sqoop("export", forSqoop(), flags, "-m", 2), this::targetEqualsSource),
                        Entrant.client(
                                "mariadb, not staged",
                                loadByClient(venue.path(TEXT), "target"),
                                this::targetEqualsSource)));
    }

    private void start() throws Exception {
        if (server != null) {
            return;
        }
        server = venue.keep(MariaDbServer.startWithStockSettings());
        database = server.newDatabase().as(MariaDbServer.OWNER);
        Warehouse postgres = venue.postgres();
        track.ladle(
                        "import",
                        track.login(postgres.database()),
                        "--table",
                        postgres.table(MILLION),
                        "--target-dir",
                        track.place(TEXT),
                        "--no-manifest")
                .run();
        database.execute("CREATE TABLE source (" + MILLION.columns() + ", PRIMARY KEY (" + MILLION.key() + "))");
        loadByClient(track.fetch(TEXT), "source").run();
        database.execute("ANALYZE TABLE source");
    }

    /** Sqoop knows only this URL, and gets Connector/J for it. */
    private List<String> forSqoop() throws Exception {
        return track.login(MariaDbServer.withMySqlUrl(database));
    }

    private Step emptyTables() {
        return () -> database.execute(
                "CREATE OR REPLACE TABLE target (" + MILLION.columns() + ")",
                "CREATE OR REPLACE TABLE staging (" + MILLION.columns() + ")");
    }

    private Step loadByClient(Path directory, String table) {
        String loads = DataFiles.visible(directory).stream()
                .map(file -> "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE " + table + " FIELDS TERMINATED BY ','")
                .collect(Collectors.joining("; "));
        return venue.together(List.of(client("--local-infile", "-e", loads)));
    }

    private ProcessBuilder client(String... arguments) {
        ProcessBuilder client = new ProcessBuilder(Cli.words(
                MariaDbServer.program("mariadb"),
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + server.port(),
                "--user=" + database.user(),
                arguments,
                database.url().replaceFirst(".*/", "")));
        client.environment().put("MYSQL_PWD", database.password());
        return client;
    }

    private void targetEqualsSource() {
        String names = MILLION.columns().replaceAll("(l_\\w+) (\\w+(\\([\\d,]+\\))?( NOT NULL)?)", "$1");
        String checksum = "SELECT count(*), sum(crc32(concat_ws('|', " + names + "))) FROM ";
        assertThat(database.rows(checksum + "target")).isEqualTo(database.rows(checksum + "source"));
    }
}
