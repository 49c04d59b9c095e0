package io.ladle.transfer.exporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ladle.testing.Cli;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the real program, where it is on the PATH and the server has its extension. */
class PgBulkloadTest extends ExportFixture {
    private static final List<String> MANAGER =
            List.of("--connection-manager", "org.apache.sqoop.manager.PGBulkloadManager");

    private Path program;

    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.postgres().as(PostgresServer.SUPERUSER);
    }

    @BeforeEach
    void findProgram() {
        Optional<Path> found = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, "pg_bulkload"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), "pg_bulkload is not on the PATH");
        program = found.get();
        database.execute("CREATE EXTENSION pg_bulkload");
    }

    private Cli.Result bulkload(String table, List<String> properties, Object... flags) {
        return Cli.ladle(
                "export", properties, database.flags(), MANAGER, "--table", table, "--export-dir", input, flags);
    }

    private Cli.Result sqoopsCommandLine(String... moreProperties) {
        return Cli.ladle(
                "export",
                "-Dpgbulkload.bin=" + program,
                "-Dpgbulkload.input.field.delim=\t",
                "-Dpgbulkload.check.constraints=YES",
                "-Dpgbulkload.parse.errors=INFINITE",
                "-Dpgbulkload.duplicate.errors=INFINITE",
                moreProperties,
                database.flags(),
                List.of("--connection-manager", "com.cloudera.sqoop.manager.PGBulkloadManager"),
                List.of("--table", "items", "--export-dir=" + input, "-m", "1"));
    }

    @Test
    void sqoopsCommandLineCountsTheRowsThatItLeavesOut() throws SQLException {
        database.execute("INSERT INTO items VALUES (5, 'old', 5)");
        file("a", "1\tone\t1", "2\ttwo\tx", "3\t\t", "4\tnegative\t-4", "5\ttaken\t0", "6\tshort");

        assertThat(sqoopsCommandLine().data()).containsEntry("rows", "2").containsEntry("rejected", "4");
        assertThat(items()).containsExactly("1|one|1", "3|NULL|NULL", "5|old|5");
        assertThat(stagingTables()).isEmpty();
    }

    @Test
    void aFilterMakesTheRowsAndMayRefuseSome() {
        database.execute("""
                CREATE FUNCTION halve(id int, amount int) RETURNS items LANGUAGE plpgsql AS $$
                BEGIN
                  IF amount = 0 THEN RETURN NULL; END IF;
                  RETURN (id, ('of ' || amount)::varchar(20), amount / 2 + 0 / (amount - 13))::items;
                END $$""");
        file("a", "1\t10", "2\t13", "3\t0", "4\t-8", "5\tx", "6\t6");
        String filter = "-Dpgbulkload.filter=halve";

        assertThat(bulkload(
                                "items",
                                List.of(filter, "-Dpgbulkload.input.field.delim=\t", "-Dpgbulkload.parse.errors=2"))
                        .failsWith(1))
                .contains("division by zero");
        assertThat(items()).isEmpty();

        assertThat(sqoopsCommandLine(filter).data()).containsEntry("rows", "2").containsEntry("rejected", "4");
        assertThat(items()).containsExactly("1|of 10|5", "6|of 6|3");
    }

    @Test
    void noRowIsLeftOutUnlessThatWasAllowed() {
        database.execute("CREATE TABLE ids (id uuid)");
        file("a", "00000000-0000-0000-0000-000000000001", "no-uuid", "00000000-0000-0000-0000-000000000003");

        assertThat(bulkload("ids", List.of()).failsWith(1)).contains("line 2", "no-uuid");
        assertThat(database.count("ids")).isZero();
    }

    @Test
    void anElementIsNotRounded() {
        database.execute("CREATE TABLE amounts (v numeric(5,2)[])");
        file("a", "{1.25}", "{1.255}");

        assertThat(bulkload("amounts", List.of()).failsWith(1)).contains("line 2", "--allow-loss rounding");
    }

    @Test
    void valuesAndNamesStayWhatTheyAre() {
        String table = "\"s;#/../'\"\"x\".\"t;#/\"\"\"";
        database.execute(
                "CREATE SCHEMA \"s;#/../'\"\"x\"", "CREATE TABLE " + table + " (\"a#;/\"\"\" int, \"b=c\" text)");
        file("a", "1,\\.", "2,\"x", "\\.", "\"\"y\"\"\\\"", "3,N", "4,", "5,\"\"", "6,é\t\\N");

        assertThat(bulkload(table, List.of()).rows()).isEqualTo(6);
        assertThat(database.rows("SELECT * FROM " + table + " ORDER BY 1"))
                .containsExactly("1|\\.", "2|x\n\\.\n\"y\"\\", "3|N", "4|NULL", "5|", "6|é\t\\N");
    }

    @Test
    void aFiltersNameStaysAName() {
        String name = "\"f;#/../'(x), y\"";
        database.execute("CREATE FUNCTION " + name + "(id int) RETURNS items LANGUAGE sql"
                + " AS 'SELECT id, NULL::varchar(20), 2 * id'");
        file("a", "1", "2");

        bulkload("items", List.of("-Dpgbulkload.filter=" + name)).succeeds();

        assertThat(items()).containsExactly("1|NULL|2", "2|NULL|4");
    }

    @Test
    void parallelTasksStageForALaterUpsert() throws IOException {
        database.execute("INSERT INTO items VALUES (1, 'old', 0)");
        file("a", lines(1, 20_000));
        Path arguments = directory.resolve("arguments");
        Path wrapper = Files.writeString(
                directory.resolve("wrapper"),
                "#!/bin/sh\necho \"$@\" >> '" + arguments + "'\nexec '" + program + "' \"$@\"\n");
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();

        bulkload("items", List.of("-Dpgbulkload.bin=" + wrapper), "-m", 2, "--stage-only", "--clear-staging-table")
                .succeeds();

        assertThat(migrate(ExportModesSuite.UPSERT).data())
                .containsEntry("inserted", "19999")
                .containsEntry("updated", "1");
        assertThat(Files.readAllLines(arguments)).hasSize(2).noneMatch(line -> line.contains(database.password()));
    }

    @Test
    void aMissingProgramIsNamed() {
        file("a", "1,a,1");

        assertThat(bulkload("items", List.of("-Dpgbulkload.bin=" + directory.resolve("none")))
                        .failsWith(1))
                .contains("Cannot start");
    }
}
