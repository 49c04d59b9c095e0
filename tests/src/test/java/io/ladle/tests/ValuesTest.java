package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values go out and come back through the real command, in its default heap, under unhelpful zones and locales. */
class ValuesTest {
    private final TestDatabase database = TestDatabase.postgres();

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--direct"})
    void awkwardValuesComeBackUnchanged(String dialect) throws IOException {
        database.execute(
                "CREATE TABLE t (a text, b text, raw bytea, n numeric, d date, t time, ts timestamp, tz timestamptz)",
                """
                INSERT INTO t (a, b) VALUES ('x,y', 'z'), (E'line\\nfeed', E'carriage\\rreturn'), (NULL, ''), ('null', E'\\\\N'),
                                            ('Grüße, 世界', '"quoted"'), (E'\\\\.', NULL)""",
                "INSERT INTO t (raw) VALUES (''), (NULL), ('\\x00ff0a2c')",
                "INSERT INTO t (n) VALUES (1e40), (0.1234567890123456789012345), ('NaN'), (1.50)",
                "INSERT INTO t (d) VALUES ('infinity'), ('12345-01-01'), ('1582-10-10'), ('0044-03-15 BC')",
                "INSERT INTO t (t) VALUES ('24:00'), ('12:34:56.000001')",
                """
                INSERT INTO t (ts, tz) VALUES ('2024-03-10 02:30', '2024-11-03 05:30Z'), ('-infinity', '2024-11-03 06:30Z'),
                                              ('2024-01-02 03:04:05.123456', '0044-03-15 12:00Z BC')""");

        roundTrip("America/New_York", "America/New_York", dialect);

        assertThat(difference("r::text")).isZero();
    }

    @Test
    void aDateImportedInTokyoAndExportedInUtcKeepsItsDay() throws IOException {
        database.execute("CREATE TABLE t AS SELECT date '2024-02-29' AS d");

        roundTrip("Asia/Tokyo", "UTC", "--as-avrodatafile");

        assertThat(database.rows("TABLE back")).containsExactly("2024-02-29");
    }

    @Test
    void twoThousandRowsOfAMebibyteFitTheDefaultHeap() throws IOException {
        database.execute(
                "CREATE TABLE t (id int, body text COMPRESSION lz4)",
                "INSERT INTO t SELECT g, repeat(md5(g::text), 32768) FROM generate_series(1, 2000) g");

        roundTrip("UTC", "UTC", "-m", "4");

        assertThat(difference("id, length(body), hashtext(body)")).isZero();
    }

    private void roundTrip(String importZone, String exportZone, String... importFlags) throws IOException {
        database.execute("CREATE TABLE back (LIKE t INCLUDING COMPRESSION)");
        Path files = scratch.resolve("files");
        ladle(importZone, "import", "--table", "t", "--target-dir", files, importFlags);
        ladle(exportZone, "export", "--table", "back", "--export-dir", files);
    }

    private void ladle(String zone, String tool, Object... flags) throws IOException {
        List<String> words = Cli.words(tool, database.flags(), flags);
        Command.run(
                        Checkout.find().command().toString(),
                        Map.of("TZ", zone, "LC_ALL", "C"),
                        words.toArray(String[]::new))
                .succeeded();
    }

    private long difference(String columns) {
        String source = "SELECT " + columns + " FROM t r";
        String back = source.replace("FROM t r", "FROM back r");
        return database.count(
                "((" + source + " EXCEPT ALL " + back + ") UNION ALL (" + back + " EXCEPT ALL " + source + ")) d");
    }
}
