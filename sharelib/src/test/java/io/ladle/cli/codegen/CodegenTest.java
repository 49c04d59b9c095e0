package io.ladle.cli.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.TestDatabase;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodegenTest {
    private static TestDatabase database;

    @BeforeAll
    static void createTable() {
        database = TestDatabase.postgres();
        database.execute("""
                CREATE TABLE list (id int PRIMARY KEY, "class" text, "Unit Price" numeric(12,8), unit_price bigint,
                  "to_string" boolean, "1st */" real, d float8, b bytea, day date, t time, ts timestamp, at timestamptz)""", """
                INSERT INTO list VALUES
                  (1, E'a,"b"\\n\\\\ é\\t', 0.00000001, 5, true, 1e10, -0.0, '\\x00ff', '2024-02-29', '12:34:00',
                    '2024-01-02 03:04:05', '2024-11-03 06:30:00.25Z'),
                  (2, 'null', 1.5, -1, false, 'NaN', 1e-4, '\\x2c', '1999-12-31', '01:02:03.5',
                    '2024-01-02 03:04:05.000123', '2024-01-01 00:00Z')""", "INSERT INTO list VALUES (3)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "--mysql-delimiters --time-zone America/New_York",
                "--enclosed-by \" --null-non-string NIL",
                "--fields-terminated-by \\t --escaped-by \\\\ --null-string \\\\N"
            })
    void theRecordParsesWhatAnImportWroteAndPrintsItBack(String line, @TempDir Path scratch) throws Exception {
        List<Object> flags = List.of(database.readOnly().flags(), "--table", "list", line.split(" ", -1));
        String source = Cli.ladle("codegen", flags, "--outdir", scratch, "--package-name", "com.example")
                .data()
                .get("output");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", scratch.toString(), source))
                .isZero();

        List<Object> rows = new ArrayList<>();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {scratch.toUri().toURL()}, null)) {
            Class<?> type = loader.loadClass("com.example.ListRow");
            for (int id = 1; id <= 3; id++) {
                Path target = scratch.resolve("row" + id);
                Cli.ladle("import", flags, "--where", "id = " + id, "--target-dir", target)
                        .succeeds();
                String text = Files.readString(DataFiles.visible(target).get(0));

                Object row = type.getMethod("parse", String.class).invoke(null, text.substring(0, text.length() - 1));

                assertThat(row + "\n").isEqualTo(text);
                rows.add(row);
            }
        }
        assertThat(rows).extracting("_class").containsExactly("a,\"b\"\n\\ é\t", "null", null);
        assertThat(rows.get(0))
                .extracting("unitPrice", "unitPrice_", "at")
                .containsExactly(new BigDecimal("0.00000001"), 5L, Instant.parse("2024-11-03T06:30:00.25Z"));
    }
}
