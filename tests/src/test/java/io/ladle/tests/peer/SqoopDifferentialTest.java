package io.ladle.tests.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.DataFiles;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real Sqoop and Ladle get the same command lines. Each case selects the rows that Sqoop gets right with its flags:
 * ids below 10 hold no delimiter, those below 20 no line break, and the rest what only direct mode carries.
 */
class SqoopDifferentialTest {
    @TempDir
    static Path directory;

    private static TestDatabase postgres;

    @BeforeAll
    static void createTable() {
        postgres = TestDatabase.postgres();
        postgres.execute("""
                CREATE TABLE t (id int PRIMARY KEY, big bigint, price numeric(15,2), exact numeric, ratio float4,
                  mass float8, flag boolean, name text, code char(4), bytes bytea, day date, clock time,
                  local timestamp, instant timestamptz);
                INSERT INTO t VALUES
                  (1, -9223372036854775808, 1.5, 0.00000001, 1e10, 1e-4, true, 'Zoë 日本', 'ab', '\\x00ff0a2c',
                    '2024-02-29', '12:34:56', '2024-01-02 03:04:05', '2024-01-02 03:04:05.12+02'),
                  (2, 0, -0.05, 12345678901234567890123.450, 0.1, 1.2345678901234567e15, false, '', '', '\\x01',
                    '1900-01-01', '00:00:00', '1969-12-31 23:59:59.999999', '2024-11-03 05:30Z'),
                  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
                INSERT INTO t (id, name) VALUES (4, ' back\\slash '), (10, 'x,y'), (11, 'it''s "so", a\\b'),
                  (12, E'a\\tb|c'), (20, E'two\\nlines');
                INSERT INTO t (id, exact, ratio, mass, name, bytes, day, clock, local, instant) VALUES
                  (30, 'NaN', 1234567, '-Infinity', 'null', '', 'infinity', '24:00', '0044-03-15 12:00 BC',
                    '0044-03-15 12:00Z BC'),
                  (31, 1e30, '-0', 1e-5, '\\N', NULL, '12345-01-01', '01:02:03.5', '-infinity', 'infinity');
                """);
    }

    static Stream<List<String>> importFlags() {
        return Stream.of(
                table("id < 10", ""),
                table(
                        "id < 12",
                        "--columns name,id,price --fields-terminated-by \\t --null-string \\\\N --null-non-string "),
                join(
                        List.of("--query", "SELECT id + 1 AS next, name FROM t WHERE id <= 20 AND $CONDITIONS"),
                        words("--fields-terminated-by \\001 --hive-delims-replacement ~")),
                table("id <= 20", "--fields-terminated-by \\0376 --lines-terminated-by \\002"),
                table("id <= 20", "--escaped-by \\\\ --null-string \\\\N"),
                table("id <= 20", "--mysql-delimiters"),
                table("id <= 20", "--enclosed-by \" --escaped-by \\\\"),
                table("id <= 10", "--optionally-enclosed-by \" --fields-terminated-by :"),
                table("true", "--direct"),
                table(
                        "true",
                        "--direct --fields-terminated-by | --enclosed-by \" --escaped-by \\\\"
                                + " --null-string nil --null-non-string nil -- --boolean-true-string yes"));
    }

    @ParameterizedTest
    @MethodSource("importFlags")
    void bothToolsWriteTheSameBytes(List<String> flags) throws IOException {
        assertThat(content(imported(Tool.LADLE, postgres, flags)))
                .isEqualTo(content(imported(Tool.SQOOP, postgres, flags)));
    }

    static Stream<List<String>> exchangeFlags() {
        return Stream.of(
                List.of("id < 10"),
                List.of("id < 20", "--fields-terminated-by", "\\t", "--enclosed-by", "\"", "--escaped-by", "\\\\"),
                List.of("true", "--direct"));
    }

    @ParameterizedTest
    @MethodSource("exchangeFlags")
    void eachToolExportsTheOthersFiles(List<String> conditionAndFlags) throws IOException {
        String condition = conditionAndFlags.get(0);
        List<String> flags = conditionAndFlags.subList(1, conditionAndFlags.size());
        for (Tool writer : Tool.values()) {
            Tool reader = writer == Tool.SQOOP ? Tool.LADLE : Tool.SQOOP;
            postgres.execute("DROP TABLE IF EXISTS back", "CREATE TABLE back (LIKE t)");
            Path files = imported(writer, postgres, join(List.of("--table", "t", "--where", condition), flags));

            run(reader, "export", postgres, join(List.of("--table", "back", "--export-dir", files.toString()), flags));

            assertThat(postgres.rows("SELECT * FROM back ORDER BY id"))
                    .as("exported by " + reader)
                    .isEqualTo(postgres.rows("SELECT * FROM t WHERE " + condition + " ORDER BY id"));
        }
    }

    @Test
    void bothToolsWriteTheSameBytesInMysqlsDirectMode() throws IOException {
        TestDatabase server = MariaDbServer.shared().newDatabase();
        TestDatabase mysql = MariaDbServer.withMySqlUrl(server);
        server.execute("""
                CREATE TABLE t (id int PRIMARY KEY, price decimal(15,2), mass double, flag tinyint(1), name text,
                  day date, clock time(3), local datetime, fine datetime(6))""", """
                INSERT INTO t VALUES
                  (1, 1.5, 1e20, 5, 'Zoë', '2024-02-29', '-100:00:00', '2024-01-02 03:04:05', '2024-01-02 03:04:05.12'),
                  (2, -0.05, 1e-7, 0, '', '1900-01-01', '01:02:03.5', NULL, '2024-01-02 03:04:05'),
                  (3, NULL, 1e14, NULL, NULL, NULL, NULL, NULL, NULL),
                  (4, 0, 1.5e-17, 1, 'a', NULL, NULL, NULL, NULL),
                  (20, 0, 1e15, 1, 'it''s "so",\\na\\\\b', NULL, NULL, NULL, NULL)""");

        for (List<String> flags : List.of(
                List.of("--table", "t", "--direct", "--where", "id < 10"),
                List.of("--table", "t", "--direct", "--mysql-delimiters"))) {
            // Newer releases of mariadb-dump start with a comment. Sqoop takes it for a row, and then misjudges where
            // the values start in every line.
            String bySqoop = content(imported(Tool.SQOOP, mysql, flags))
                    .replaceFirst("^.*sandbox mode.*\\n", "")
                    .replaceAll("(?m)^.*INTO `t` VALUES \\(", "");
            assertThat(content(imported(Tool.LADLE, mysql, flags))).isEqualTo(bySqoop);
        }
    }

    @Test
    void whereSqoopCorruptsAValueLadleKeepsIt() throws IOException {
        List<String> flags = List.of("--table", "t", "--columns", "id,name", "--where", "id IN (10, 20, 30)");

        assertThat(content(imported(Tool.SQOOP, postgres, flags))).isEqualTo("10,x,y\n20,two\nlines\n30,null\n");
        assertThat(content(imported(Tool.LADLE, postgres, flags)))
                .isEqualTo("10,\"x,y\"\n20,\"two\nlines\"\n30,\"null\"\n");
    }

    private enum Tool {
        SQOOP,
        LADLE
    }

    private static Path imported(Tool tool, TestDatabase database, List<String> flags) throws IOException {
        Path target = Files.createTempDirectory(directory, "import").resolve("files");
        run(tool, "import", database, join(List.of("--target-dir", target.toString()), flags));
        return target;
    }

    private static void run(Tool tool, String verb, TestDatabase database, List<String> flags) throws IOException {
        TestDatabase role = verb.equals("export") ? database : database.readOnly();
        List<String> all = join(join(role.flags(), List.of("-m", "1")), flags);
        ProcessBuilder builder = tool == Tool.SQOOP
                ? new SqoopPeer(directory, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                        .process(
                                verb,
                                join(
                                        List.of(
                                                "-Dmapreduce.client.completion.pollinterval=50",
                                                "-Dmapreduce.client.progressmonitor.pollinterval=50"),
                                        all))
                : new ProcessBuilder(join(List.of(SqoopPeer.CHECKOUT.command().toString(), verb), all));
        builder.environment()
                .merge(
                        "PATH",
                        PostgresServer.shared().program("psql").getParent().toString(),
                        (path, programs) -> programs + File.pathSeparator + path);
        builder.environment().put("PGTZ", "UTC");
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as(tool + " " + verb + ": " + output)
                .isZero();
    }

    private static String content(Path files) throws IOException {
        assertThat(DataFiles.visible(files)).singleElement().matches(file -> file.endsWith("part-m-00000"));
        return Files.readString(files.resolve("part-m-00000"));
    }

    private static List<String> table(String condition, String flags) {
        return join(List.of("--table", "t", "--where", condition), words(flags));
    }

    /** A space at the end gives an empty last word. */
    private static List<String> words(String flags) {
        return flags.isEmpty() ? List.of() : List.of(flags.split(" ", -1));
    }

    private static List<String> join(List<String> first, List<String> second) {
        List<String> words = new ArrayList<>(first);
        words.addAll(second);
        return words;
    }
}
