package io.ladle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A limit holds for all tasks together. Each here allows the rows in no less than a second and a half. */
@Tag("slow")
class RateLimitTest {
    private static final int ROWS = 3000;
    private static final String NAME = "x".repeat(100);

    private final TestDatabase database = TestDatabase.postgres();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"--max-rows-per-second, 2000", "--max-bytes-per-second, 200000"})
    void anImportKeepsToItsLimit(String flag, int limit) {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, name text)",
                "INSERT INTO t SELECT g, '" + NAME + "' FROM generate_series(1, " + ROWS + ") g");

        assertSlow("import", "--target-dir", directory.resolve("out"), flag, limit);
    }

    @ParameterizedTest
    @CsvSource({"--max-rows-per-second, 2000, stream", "--max-bytes-per-second, 200000, staged"})
    void anExportKeepsToItsLimit(String flag, int limit, String route) throws IOException {
        database.execute("CREATE TABLE t (id int, name text)");
        Files.write(
                directory.resolve("rows"),
                IntStream.rangeClosed(1, ROWS).mapToObj(id -> id + "," + NAME).toList());

        assertSlow("export", "--export-dir", directory, "--route", route, flag, limit);
    }

    private void assertSlow(Object... command) {
        long start = System.nanoTime();
        assertThat(Cli.ladle(command, database.flags(), "--table", "t", "-m", 3).rows())
                .isEqualTo(ROWS);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(1500));
    }
}
