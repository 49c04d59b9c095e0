package io.ladle.cli.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that were written for Sqoop on Oracle, Greenplum and SQL Server, with only the URL changed. */
class ScenarioTest {
    private final TestDatabase database = TestDatabase.postgres();

    @TempDir
    Path scratch;

    private Cli.Result importBlock(String condition, Path target) throws IOException {
        Path options = Files.writeString(scratch.resolve("option.par"), """
                --connect
                %s
                --username
                %s
                --password
                %s
                --table
                EMPLOYEE
                --fields-terminated-by
                '\\t'
                --class-name
                com.example.reporting.Employee
                --verbose
                --split-by
                ID
                --where
                '%s'
                --target-dir
                %s
                -m
                4
                """.formatted(
                        database.url(), database.user(), database.password(), condition, target));
        return Cli.ladle("import", "--options-file", options);
    }

    @Test
    void aScriptRewritesTheConditionOfAnOptionsFileForEachBlock() throws IOException {
        database.execute(
                "CREATE TABLE employee (id numeric(10) PRIMARY KEY, name varchar(30))",
                "INSERT INTO employee SELECT g, 'Doe, ' || g FROM generate_series(999981, 1000020) g");

        importBlock("ID <= 1000000", scratch.resolve("first")).succeeds();
        importBlock("ID > 1000000 AND ID <= 2000000", scratch.resolve("second")).succeeds();

        assertThat(DataFiles.lines(scratch.resolve("first"))).containsExactlyInAnyOrderElementsOf(employees(999_981));
        assertThat(DataFiles.lines(scratch.resolve("second")))
                .containsExactlyInAnyOrderElementsOf(employees(1_000_001));
        assertThat(DataFiles.visible(scratch.resolve("first"))).hasSizeBetween(1, 4);
    }

    private static List<String> employees(long first) {
        return LongStream.range(first, first + 20)
                .mapToObj(id -> id + "\tDoe, " + id)
                .toList();
    }

    @Test
    void resultsGoBackFromAHiveWarehouseDirectory() throws IOException {
        database.execute("CREATE TABLE emp_record (id numeric(10), name varchar(30), hired date)");
        Path warehouse = Files.createDirectories(scratch.resolve("apps/hive/warehouse/emp_record"));
        Files.writeString(warehouse.resolve("000000_0"), "1\tDoe, J\t2013-01-01\n2\t\\N\t\\N\n3\tnull\t\\N\n");

        Cli.ladle(
                        "export",
                        database.flags(),
                        "--table",
                        "EMP_RECORD",
                        "--export-dir",
                        warehouse,
                        "--input-fields-terminated-by",
                        "\\t",
                        "--input-lines-terminated-by",
                        "\\n",
                        "--input-null-string",
                        "\\\\N",
                        "--input-null-non-string",
                        "\\\\N")
                .succeeds();

        assertThat(database.rows("SELECT * FROM emp_record ORDER BY id"))
                .containsExactly("1|Doe, J|2013-01-01", "2|NULL|NULL", "3|null|NULL");
    }

    @Test
    void aDayOfAQueryBecomesAPartitionsDirectory() {
        database.execute(
                "CREATE TABLE test (col1 numeric, col2 varchar(9), col3 char(3), col4 int, dt timestamp)", """
                INSERT INTO test SELECT nullif(g, 5), 'v' || g, 'c', g, timestamp '2013-01-01' + g * interval '1 hour'
                FROM generate_series(-3, 30) g""");
        Path day = scratch.resolve("hadoop/analytics/test/day=2013-01-01");

        Cli.ladle(
                        "import",
                        database.flags(),
                        "--split-by",
                        "col1",
                        "--query",
                        "select col1,col2,col3,col4 from test where dt >= '2013-01-01' and dt < '2013-01-02' and $CONDITIONS",
                        "--target-dir",
                        day)
                .succeeds();

        assertThat(DataFiles.lines(day)).hasSize(24).doesNotHaveDuplicates().contains("0,v0,c  ,0", "null,v5,c  ,5");
        assertThat(DataFiles.names(day.getParent())).containsExactly("day=2013-01-01");
    }

    @Test
    void aTableGoesBothWaysWithTheLoginInTheUrl() {
        database.execute(
                "CREATE TABLE DimProductCategory (K int PRIMARY KEY, Name varchar(50))",
                "INSERT INTO DimProductCategory VALUES (1, 'Bikes'), (2, 'Clothing')",
                "CREATE TABLE X AS SELECT 1 AS k, 'left' AS a",
                "CREATE TABLE Y AS SELECT 1 AS k, 'right' AS b");
        List<String> connect =
                List.of("--connect", database.url() + "?user=" + database.user() + "&password=" + database.password());
        Path files = scratch.resolve("table");
        List<Object> export = List.of(
                "export", connect, "--table", "DimProductCategory", "--export-dir", files.resolve("part-m-00000"));
        String all = "SELECT * FROM DimProductCategory ORDER BY K";

        Cli.ladle("import", connect, "--table", "DimProductCategory", "--target-dir", files, "-m", 1)
                .succeeds();
        Cli.ladle(
                        "import",
                        connect,
                        "--query",
                        "SELECT a, b FROM X JOIN Y ON (X.k = Y.k) WHERE $CONDITIONS",
                        "--target-dir",
                        scratch.resolve("join"),
                        "-m",
                        1)
                .succeeds();
        assertThat(DataFiles.lines(scratch.resolve("join"))).containsExactly("left,right");

        database.execute("DELETE FROM DimProductCategory");
        Cli.ladle(export).succeeds();
        assertThat(database.rows(all)).containsExactly("1|Bikes", "2|Clothing");

        database.execute("DELETE FROM DimProductCategory WHERE K = 2", "UPDATE DimProductCategory SET Name = 'stale'");
        Cli.ladle(export, "--update-key", "K").succeeds();
        assertThat(database.rows(all)).containsExactly("1|Bikes");

        Cli.ladle(export, "--update-key", "K", "--update-mode", "allowinsert").succeeds();
        assertThat(database.rows(all)).containsExactly("1|Bikes", "2|Clothing");
    }
}
