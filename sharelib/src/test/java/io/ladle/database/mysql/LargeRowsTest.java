package io.ladle.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.cli.Ladle;
import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeRowsTest {
    @Test
    void rowsNearTheLimitAreReadByNoMoreThreadsThanTheHeapHolds(@TempDir Path directory)
            throws IOException, InterruptedException {
        TestDatabase database = MariaDbServer.shared().newDatabase();
        database.execute(
                "CREATE TABLE big (id INT PRIMARY KEY, v LONGBLOB) STATS_AUTO_RECALC = 0",
                "INSERT INTO big SELECT seq, REPEAT(MD5(seq), 390000) FROM seq_1_to_8");
        List<String> command = Cli.words(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-Xmx128m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Ladle.class.getName(),
                "import",
                database.readOnly().flags(),
                "--table",
                "big",
                "--as-parquetfile",
                "-m",
                4,
                "--target-dir",
                directory.resolve("out"));

        Process ladle = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(ladle.getInputStream().readAllBytes(), UTF_8);

        assertThat(ladle.waitFor()).as(output).isZero();
        assertThat(output).contains("Imported 8 rows");
    }
}
