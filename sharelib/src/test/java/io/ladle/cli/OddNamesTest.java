package io.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names with quotes, semicolons, slashes and dots, wherever a flag takes a name. */
class OddNamesTest {
    private static final String KEY = "../k'\"`; --";
    private static final String VALUE = "v/..\"\\'); DROP TABLE bystander; --";
    private static final String COPY = "../c'\"`; DROP TABLE bystander";
    private static final String STAGING = "../s'\"`; DROP TABLE bystander";

    @TempDir
    Path directory;

    private TestDatabase database;
    private String mark;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            postgresql | ..                                | --as-textfile
            postgresql | ../../t'"`; DROP TABLE bystander | --as-parquetfile
            postgresql | /t                                | --as-avrodatafile
            postgresql | t*{a}[b]?                         | --as-orcfile
            mariadb    | ../../t'"`; DROP TABLE bystander | --as-textfile
            """)
    void theyStayNamesInSqlAndInPaths(String dialect, String table, String format) throws IOException {
        database = dialect.equals("mariadb") ? MariaDbServer.shared().newDatabase() : TestDatabase.postgres();
        mark = dialect.equals("mariadb") ? "`" : "\"";
        for (String name : List.of(table, COPY, STAGING, "bystander")) {
            database.execute("CREATE TABLE %s (%s int PRIMARY KEY, %s int)".formatted(sql(name), sql(KEY), sql(VALUE)));
        }
        database.execute("INSERT INTO " + sql(table) + " VALUES (1, 1), (2, 2)");
        Path warehouse = directory.resolve("data/deep/warehouse");
        List<String> increment = Cli.words(
                List.of("--table", table, "--warehouse-dir", warehouse, format, "-m", 2, "--split-by", KEY),
                List.of("--incremental", "append", "--check-column", KEY, "--merge-key", KEY),
                List.of("--columns", KEY + "," + VALUE, "--state", directory.resolve("state")));

        ladle("import", increment);
        database.execute("INSERT INTO " + sql(table) + " VALUES (3, 3)");
        String output = ladle("import", increment).data().get("output");

        try (Stream<Path> files = Files.walk(directory.resolve("data"))) {
            assertThat(files.filter(Files::isRegularFile).map(Path::getParent).distinct())
                    .singleElement()
                    .satisfies(parent -> assertThat(parent).hasParentRaw(warehouse));
        }
        List<String> upsert = List.of("--update-key", KEY, "--update-mode", "allowinsert");
        for (List<String> way : List.of(
                List.<String>of(),
                upsert,
                Cli.words(upsert, "--route", "staged"),
                List.of("--replace", "--route", "staged", "--staging-table", STAGING))) {
            ladle("export", "--table", COPY, "--export-dir", output, way);
            assertThat(database.rows("SELECT * FROM " + sql(COPY))).containsExactlyInAnyOrder("1|1", "2|2", "3|3");
            database.execute("UPDATE " + sql(COPY) + " SET " + sql(VALUE) + " = 0");
        }
        assertThat(database.count("bystander")).isZero();
    }

    private Cli.Result ladle(String tool, Object... flags) {
        return Cli.ladle(tool, "-Dladle.runs.dir=" + directory.resolve("runs"), database.flags(), flags)
                .succeeds();
    }

    private String sql(String name) {
        return mark + name.replace(mark, mark + mark) + mark;
    }
}
