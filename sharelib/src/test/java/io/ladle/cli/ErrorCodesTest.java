package io.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.row.ErrorCode;
import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A monitor learns the cause of a failure from its code. */
class ErrorCodesTest {
    @TempDir
    Path scratch;

    static Stream<Named<TestDatabase>> databases() {
        return Stream.of(
                Named.of("PostgreSQL", TestDatabase.postgres()),
                Named.of("MariaDB", MariaDbServer.shared().newDatabase()));
    }

    private Cli.Result importing(Object... flags) {
        return Cli.ladle("import", flags, "-m", 1, "--delete-target-dir", "--target-dir", scratch.resolve("out"));
    }

    private Cli.Result exporting(TestDatabase database, String text, Object... flags) throws IOException {
        Path file = Files.writeString(scratch.resolve("input"), text);
        return Cli.ladle("export", database.flags(), "--table", "items", "--export-dir", file, flags);
    }

    @Test
    void thePageExplainsEveryCodeAndNoOther() throws IOException {
        List<String> explained = Pattern.compile("(?m)^\\| `([^`]+)` \\| [^|]+ \\| [^|]+ \\|$")
                .matcher(Files.readString(Path.of("../docs/errors.md")))
                .results()
                .map(row -> row.group(1))
                .toList();

        assertThat(explained)
                .as("docs/errors.md needs one row for each ErrorCode: | `its-id` | What it means. | What to do. |")
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(ErrorCode.values()).map(ErrorCode::id).toList());
    }

    @Test
    void jsonHasTheCodeBesideTheMessage() throws IOException {
        JsonNode printed = new ObjectMapper()
                .readTree(importing("--json", "--hbase-table", "t").out());

        assertThat(printed.path("errorCode").asText()).isEqualTo("sqoop-unsupported");
        assertThat(printed.path("exitCode").asInt()).isEqualTo(2);
        assertThat(printed.path("error").asText()).contains("--hbase-table");
        importing("--tabel", "t").failsWith(ErrorCode.USAGE);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void whatADatabaseRefusesToRead(TestDatabase database) {
        database.execute("CREATE TABLE items (id INTEGER)");
        List<String> reader = database.readOnly().flags();

        importing("--connect", database.url(), "--username", database.user(), "--password", "wrong", "--table", "items")
                .failsWith(ErrorCode.AUTHENTICATION);
        importing(reader, "--table", "none").failsWith(ErrorCode.NO_SUCH_TABLE);
        importing(reader, "--query", "SELECT * FROM none").failsWith(ErrorCode.NO_SUCH_TABLE);
        importing(reader, "--table", "items", "--columns", "none").failsWith(ErrorCode.NO_SUCH_COLUMN);
        importing(reader, "--query", "SELECT none FROM items").failsWith(ErrorCode.NO_SUCH_COLUMN);
        importing(reader, "--query", "SELECT id FROM FROM items").failsWith(ErrorCode.DATABASE);
        Cli.ladle("eval", reader, "--query", "DELETE FROM items").failsWith(ErrorCode.PERMISSION_DENIED);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void whatADatabaseRefusesToTake(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE items (id INTEGER PRIMARY KEY, qty INTEGER CHECK (qty >= 0))");

        exporting(database, "1,1\n2,x\n").failsWith(ErrorCode.BAD_VALUE);
        exporting(database, "1,1\n1,2\n").failsWith(ErrorCode.CONSTRAINT_VIOLATION);
        exporting(database, "1,1\n2,-1\n").failsWith(ErrorCode.CONSTRAINT_VIOLATION);
        exporting(database, "1,1\n2,x\n", "--route", "staged").failsWith(ErrorCode.BAD_VALUE);
        exporting(database, "1,1\n2,x\n3,-1\n", "--max-rejects", 1).failsWith(ErrorCode.TOO_MANY_REJECTS);
        exporting(database, "PK\3\4").failsWith(ErrorCode.BAD_FILE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT pg_terminate_backend(pg_backend_pid())                 | CONNECTION_LOST
            DO $$BEGIN RAISE deadlock_detected; END$$                     | DEADLOCK
            SET statement_timeout = 10; SELECT pg_sleep(5)                | TIMEOUT
            """)
    void whatEndsAStatement(String sql, ErrorCode code) {
        Cli.ladle("eval", TestDatabase.postgres().flags(), "--query", sql).failsWith(code);
    }

    @Test
    void whatCannotBeReached() throws IOException {
        TestDatabase database = TestDatabase.postgres();
        Path file = Files.createFile(scratch.resolve("file"));

        importing(database.withUrl(database.url() + "_none").flags(), "--table", "t")
                .failsWith(ErrorCode.CONNECTION_FAILED);
        importing("--connect", "jdbc:none:x", "--table", "t").failsWith(ErrorCode.DRIVER_MISSING);
        Cli.ladle("import", database.flags(), "--query", "SELECT 1 AS id", "-m", 1, "--target-dir", file.resolve("a/b"))
                .failsWith(ErrorCode.FILE_SYSTEM);
    }

    @Test
    void manyTablesHaveTheCodeThatTheirFailuresShare() {
        TestDatabase database = TestDatabase.postgres();
        database.execute("CREATE TABLE a AS SELECT 'x,y' AS id", "CREATE TABLE b AS SELECT 'x,y' AS id");
        List<String> command = Cli.words(
                "import-all-tables",
                database.readOnly().flags(),
                "--warehouse-dir",
                scratch,
                "--fields-terminated-by",
                ",");
        Cli.ladle(command).failsWith(ErrorCode.BAD_VALUE);

        database.execute("REVOKE SELECT ON b FROM " + database.readOnlyUser());
        Cli.Result result = Cli.ladle(command);

        result.failsWith(ErrorCode.SEVERAL);
        assertThat(result.err()).contains("[bad-value]", "[permission-denied]");
    }
}
