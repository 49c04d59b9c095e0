package io.ladle.cli.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Command lines as they stand in scripts that were written for Sqoop. */
class CommandLineTest {
    private static TestDatabase database;

    @TempDir
    Path scratch;

    @BeforeAll
    static void createTables() {
        database = TestDatabase.postgres();
        database.execute(
                "CREATE TABLE t AS SELECT g AS id, 'row ' || g AS name FROM generate_series(1, 10) g",
                "CREATE SCHEMA other",
                "CREATE TABLE other.t AS SELECT 99 AS id");
    }

    private Path target() {
        return scratch.resolve("out");
    }

    private Cli.Result importing(Object... flags) {
        return Cli.ladle("import", database.readOnly().flags(), "--target-dir", target(), flags);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--table t --where id<4 --m 1",
                "-table t -where id<4 -m1",
                "--table=t --where=id<4 -num-mappers=1",
                "--table \"t\" --where \"id<4\" -m 1",
                "--table t --table t  --where id<4 --verbose=false -m 1",
                "--e select/**/*from(select*from\tt)x\twhere\tid<4\tand\t$CONDITIONS -m 1",
                "--table t --where -id>-4 -m 1",
                "--table t --where id<4 -D ladle.num-mappers=1",
                "--table t --where id<4 -m 1 --class-name a.B --bindir . --outdir x --validate --autoreset-to-one-mapper"
                        + " --connection-manager org.apache.sqoop.manager.PostgresqlManager --input-null-string x"
            })
    void everySpellingGivesTheSameFile(String line) {
        assertThat(importing((Object) line.split(" ", -1)).succeeds().err()).isEmpty();

        assertThat(DataFiles.visible(target())).hasSize(1);
        assertThat(DataFiles.lines(target())).containsExactly("1,row 1", "2,row 2", "3,row 3");
    }

    @Test
    void ofTwoValuesTheFirstCountsAndTheUserIsTold() {
        Cli.Result result = importing("--table", "t", "--columns", "id", "--columns", "name", "--where", "id = 1");

        assertThat(result.succeeds().err()).contains("--columns is given twice");
        assertThat(DataFiles.lines(target())).containsExactly("1");
    }

    @Test
    void anOptionsFileMayHoldTheToolAndGenericOptions() throws IOException {
        Path file = Files.write(
                scratch.resolve("options"),
                Cli.words(
                        "import",
                        "-D",
                        "ladle.where=id = 2",
                        database.readOnly().flags()));

        Cli.ladle("--options-file", file, "--table", "t", "--target-dir", target())
                .succeeds();

        assertThat(DataFiles.ids(target())).containsExactly(2L);
        assertThat(Cli.ladle("--options-file", Files.writeString(file, "")).failsWith(2))
                .contains("empty");
    }

    @Test
    void aPropertyWinsOverAConfigurationFile() throws IOException {
        Path file = Files.writeString(scratch.resolve("site.xml"), """
                <configuration>
                  <property><name>ladle.table</name><value>t</value></property>
                  <property><name>ladle.where</name><value>id = 1</value></property>
                </configuration>""");

        importing("-Dladle.where=id = 3", "-conf", file, "-fs", "file:///", "-jt", "local", "-files", file)
                .succeeds();

        assertThat(DataFiles.ids(target())).containsExactly(3L);
        assertThat(importing("-conf", scratch.resolve("none.xml")).failsWith(2)).contains("none.xml");
        assertThat(importing("-libjars", scratch.resolve("none.jar")).failsWith(1))
                .contains("none.jar");
    }

    @Test
    void aParameterFileReachesTheDriver() throws IOException {
        Path file = Files.writeString(scratch.resolve("driver.properties"), "\uFEFFcurrentSchema = other\r\n");

        importing("--table", "t", "--connection-param-file", file).succeeds();

        assertThat(DataFiles.ids(target())).containsExactly(99L);
    }

    @Test
    void connectorArgumentsFollowTwoDashes() {
        importing("--table", "t", "--", "--schema", "other").succeeds();

        assertThat(DataFiles.ids(target())).containsExactly(99L);
    }

    @Test
    void directSplitSizeStartsNewFiles() {
        String query = "SELECT g FROM generate_series(1, 200000) g";

        assertThat(importing("-e", query, "-m", 1, "--direct", "--direct-split-size", 100_000)
                        .rows())
                .isEqualTo(200_000);

        assertThat(DataFiles.visible(target())).hasSizeGreaterThan(1);
        assertThat(DataFiles.ids(target())).hasSize(200_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --as-sequencefile                                    | --as-sequencefile         | --as-avrodatafile
            --hbase-table h                                      | --hbase-table             | ImportTsv
            --accumulo-password hunter22                         | --accumulo-password       | Import to files
            --connection-manager com.vendor.Manager              | --connection-manager      | JDBC driver
            -- --partitioned-access true                         | --partitioned-access      | --connection-param-file
            -Dorg.apache.sqoop.credentials.loader.class=a.Crypto | credentials.loader.class  | --password-alias
            """)
    void whatLadleDoesNotDoIsRefusedByNameWithARemedy(String line, String name, String remedy) {
        assertThat(importing("--table", "t", line.split(" ", -1)).failsWith(2)).contains(name, remedy);
        assertThat(target()).doesNotExist();
    }

    @Test
    void sqoopsPropertyForExponentsWorks() {
        String query = "SELECT 0.00000001::numeric(12,8) AS a, 0::numeric(30,8) AS b, 10.0000001 AS c";

        importing("-Dsqoop.bigdecimal.format.string=false", "-e", query).succeeds();

        assertThat(DataFiles.lines(target())).containsExactly("1E-8,0E-8,10.0000001");
    }

    @Test
    void sqoopsPropertiesForADirectExportWork() throws IOException {
        database.execute("CREATE TABLE loaded (id int, name text)");
        Path file = Files.writeString(scratch.resolve("part-m-00000"), "NIL,'a,b'\n");
        List<String> properties = List.of("-Dpostgresql.null.string=NIL", "-Dpostgresql.input.enclosedby='");

        Cli.ladle("export", properties, database.flags(), "--direct", "--table", "loaded", "--export-dir", file)
                .succeeds();

        assertThat(database.rows("TABLE loaded")).containsExactly("NULL|a,b");
    }

    @Test
    void aFlagThatChangesTheLayoutOnlySaysSo() {
        assertThat(importing("--table", "t", "--split-limit", 2).succeeds().err())
                .contains("--split-limit");
    }

    @Test
    void noMistakeRepeatsAPassword() {
        List<List<String>> mistakes = List.of(
                List.of("--password hunter"),
                List.of("--passwordhunter"),
                List.of("-phunter"),
                List.of("-Phunter"),
                List.of("-P", "hunter"),
                List.of("-P", "--hunter"),
                List.of("-P=hunter"),
                List.of("--password", "a", "--hunter"),
                List.of("\u2013password", "hunter"),
                List.of("-m", "--passwd=hunter"),
                List.of("--fetch-size", "--password", "hunter"),
                List.of("-D", "hunter"),
                List.of("--", "--password", "hunter"),
                List.of("--", "-phunter"),
                List.of("--", "hunter"));
        for (List<String> mistake : mistakes) {
            Cli.Result result = Cli.ladle("import", "--connect", database.url(), "--table", "t", mistake);

            assertThat(result.failsWith(2) + result.err()).doesNotContain("hunter");
        }
        assertThat(Cli.ladle("--password=hunter", "import").failsWith(2)).doesNotContain("hunter");
    }
}
