package io.ladle.tests.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.store.RunIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartitionTest extends HiveFixture {
    private static final List<String> BY_REGION = List.of("--hive-partition-key", "region");
    private static final String COUNTS = "SELECT region, count(*) FROM @ GROUP BY 1 ORDER BY 1";

    @Test
    void anyValueStaysOneDirectoryAndComesBackAsItWas() throws IOException {
        database.execute("CREATE TABLE t (id serial, region text)", """
                INSERT INTO t (region) VALUES ('..'), ('../../up'), ('a/b'), ('a=b'), ('100%'), ('%2F'), ('12:30'),
                  ('a b'), ('{x}[y]*?'), ('''"#\\^'), (E'tab\\there'), ('_hidden'), (NULL)""", "CREATE TABLE copy (LIKE t)");

        load(BY_REGION).succeeds();

        List<String> source = database.rows("TABLE t");
        assertThat(spark("SELECT id, nullif(region, '__HIVE_DEFAULT_PARTITION__') FROM @"))
                .containsExactlyInAnyOrderElementsOf(source);
        assertThat(partitions()).hasSize(13).contains("region=..%2F..%2Fup", "region=__HIVE_DEFAULT_PARTITION__");
        assertThat(partitions())
                .allSatisfy(name ->
                        assertThat(directory().resolve(name + "/part-m-00000")).exists());
        export("copy").succeeds();
        assertThat(database.rows("TABLE copy")).containsExactlyInAnyOrderElementsOf(source);
    }

    @Test
    void oddNamesOfATableItsKeyAndAFixedValueStayInsideTheTable() throws IOException {
        String source = table + "/../';";
        database.execute("CREATE TABLE \"" + source + "\" AS SELECT 1 AS \"i'd;\"");
        String registered = table + "______";

        ladle(
                        "import",
                        "--table",
                        source,
                        "--hive-import",
                        "--hive-partition-key",
                        "k/..",
                        "--hive-partition-value",
                        "../';")
                .succeeds();

        assertThat(spark("SELECT i_d_, k___ FROM " + registered)).containsExactly("1|../';");
        assertThat(metastore.home().resolve("warehouse/" + registered + "/k___=..%2F%27;/part-m-00000"))
                .exists();
    }

    @Test
    void anEmptyStringIsNotSilentlyTakenForNull() {
        createRows(2);
        database.execute("UPDATE t SET region = CASE id WHEN 2 THEN '' END");

        assertThat(load(BY_REGION).failsWith(1))
                .contains("Column region in the row where id = \"2\"", "read back as NULL");
        load(BY_REGION, "--allow-loss", "ambiguity", "--as-parquetfile").succeeds();
        assertThat(spark(COUNTS)).containsExactly("NULL|2");
    }

    @Test
    void overwritingReplacesOnlyThePartitionsThatGetRows() {
        createRows(9);
        load(BY_REGION).succeeds();

        load(BY_REGION, "--hive-overwrite", "--where", "id = 1").succeeds();
        assertThat(load(BY_REGION, "--hive-overwrite", "--where", "id < 0").rows())
                .isZero();
        assertThat(spark(COUNTS)).containsExactly("r0|3", "r1|1", "r2|3");

        load("--hive-partition", "region=r2", "--hive-overwrite", "--where", "id < 0")
                .succeeds();
        assertThat(spark(COUNTS)).containsExactly("r0|3", "r1|1");
    }

    @Test
    void aRowThatContradictsAFixedValueIsAnError() {
        createRows(2);

        assertThat(load("--hive-partition-key", "region", "--hive-partition-value", "r1")
                        .failsWith(1))
                .contains("\"r2\" does not belong in the partition region=r1");
    }

    @Test
    void aRerunTakesItsRowsOutOfAPartitionThatTheyHaveLeft() {
        createRows(2);
        load(BY_REGION, "--where", "id = 2").succeeds();
        loadAs(new RunIdentity(table, "first"), BY_REGION).succeeds();
        database.execute("UPDATE t SET region = 'r9'");

        loadAs(new RunIdentity(table, "second"), BY_REGION).succeeds();

        assertThat(spark(COUNTS)).containsExactly("r2|1", "r9|2");
    }

    @Test
    void anExistingPartitionKeepsItsPlaceAndAKeysValueIsSpelledAsHiveDoes() throws IOException {
        createRows(2);
        spark("CREATE TABLE @ (id bigint, name string) PARTITIONED BY (hour int, region string) STORED AS TEXTFILE");
        spark("ALTER TABLE @ ADD PARTITION (hour = 1, region = 'r1') LOCATION '" + scratch.resolve("apart") + "'");

        assertThat(load("--hive-partition", "hour=01").failsWith(1)).contains("--hive-partition hour=1/region=r1");
        assertThat(load().failsWith(1)).contains("is partitioned by hour");
        assertThat(load("--hive-partition", "hour=noon").failsWith(2)).contains("hour int");
        load("--hcatalog-partition-keys", "region,hour", "--hcatalog-partition-values", "r1,01", "--where", "id = 1")
                .succeeds();

        assertThat(scratch.resolve("apart/part-m-00000")).exists();
        assertThat(partitions()).containsExactly("hour=1/region=r1");
        assertThat(spark("SELECT * FROM @")).containsExactly("1|row 1|1|r1");
        assertThat(spark("DESCRIBE EXTENDED @ PARTITION (hour = 1, region = 'r1')")
                        .toString())
                .contains("numRows=1");
    }

    @Test
    void chunksArePartitionsAndTheNextRunRegistersWhatACrashLeftOut() throws IOException {
        createRows(5);
        List<Object> chunks = List.of(
                "--chunk-size",
                2,
                "--state",
                scratch.resolve("state"),
                "--external-table-dir",
                scratch.resolve("data"));
        load(chunks).succeeds();
        load(chunks).succeeds();
        spark("ALTER TABLE @ DROP PARTITION (chunk = 2)");

        load(chunks).succeeds();

        assertThat(partitions()).containsExactly("chunk=1", "chunk=2", "chunk=3");
        assertThat(spark("SELECT chunk, id FROM @ ORDER BY id")).containsExactly("1|1", "1|2", "2|3", "2|4", "3|5");
        database.execute("CREATE TABLE copy (LIKE t)");
        assertThat(export("copy").rows()).isEqualTo(5);
    }

    @Test
    void aFullRefreshEmptiesThePartitionsThatGetNoRowsAndSparesThoseOfOtherKeys() throws IOException {
        createRows(3);
        load("--hive-partition", "site=us", BY_REGION).succeeds();
        Object[] flags = {
            "--hive-partition", "site=eu", BY_REGION, "--incremental", "append", "--state", scratch.resolve("state")
        };
        load(flags).succeeds();
        database.execute("UPDATE t SET region = 'r9' WHERE id < 3");

        load(flags, "--full-refresh").succeeds();
        addRows(4, 4);
        load(flags).succeeds();

        assertThat(spark("SELECT region, count(*) FROM @ WHERE site = 'eu' GROUP BY 1 ORDER BY 1"))
                .containsExactly("r0|1", "r1|1", "r9|2");
        assertThat(spark("SELECT count(*) FROM @ WHERE site = 'us'")).containsExactly("3");
    }

    @Test
    void aFullRefreshLeavesAllRowsInTheNextChunk() {
        createRows(5);
        Object[] flags = {"--chunk-size", 2, "--state", scratch.resolve("state")};
        load(flags).succeeds();
        load(flags).succeeds();

        load(flags, "--full-refresh").succeeds();

        assertThat(spark("SELECT chunk, count(*) FROM @ GROUP BY 1")).containsExactly("3|5");
        database.execute("CREATE TABLE copy (LIKE t)");
        assertThat(export("copy").rows()).isEqualTo(5);
    }

    @Test
    void anExportRefusesAPartitionThatLostAFileButNotOneThatHiveRewrote() throws IOException {
        createRows(2);
        load(BY_REGION).succeeds();
        database.execute("CREATE TABLE copy (LIKE t)");
        Path part = directory().resolve("region=r1/part-m-00000");
        byte[] rows = Files.readAllBytes(part);
        Files.delete(part);

        assertThat(export("copy").failsWith(1)).contains("part-m-00000", "ladle accept");

        Files.write(part.resolveSibling("000000_0"), rows);
        assertThat(export("copy").rows()).isEqualTo(2);
    }

    @Test
    void chunksGoBetweenFixedKeysAndThoseThatTheRowsDecide() throws IOException {
        createRows(2);

        load("--chunk-size", 5, "--state", scratch.resolve("state"), "--hive-partition", "site=eu", BY_REGION)
                .succeeds();

        assertThat(partitions()).containsExactly("site=eu/chunk=1/region=r1", "site=eu/chunk=1/region=r2");
    }

    @Test
    void incrementsAddToTheirPartitions() {
        createRows(3);
        List<Object> next = List.of(BY_REGION, "--incremental", "append", "--state", scratch.resolve("state"));
        load(next).succeeds();
        addRows(4, 4);

        assertThat(load(next).rows()).isEqualTo(1);
        assertThat(load(next).rows()).isZero();
        assertThat(load(next, "--hive-overwrite").failsWith(2)).contains("earlier runs");
        assertThat(spark(COUNTS)).containsExactly("r0|1", "r1|2", "r2|1");
    }

    @Test
    void interleavedRowsThatExceedTheMemoryGiveOneFileForEachPartition() throws IOException {
        database.execute("""
                CREATE TABLE t AS
                SELECT g AS id, repeat(md5(g::text), 4) AS name, DATE '2024-01-01' + g % 40 AS day
                FROM generate_series(1, 150000) g""");

        load("--hive-partition-key", "day", "--as-parquetfile", "-m", 1).succeeds();

        String summary = "SELECT day, count(*), sum(id), max(name) FROM %s GROUP BY 1 ORDER BY 1";
        assertThat(spark(summary.formatted("@"))).hasSize(40).isEqualTo(database.rows(summary.formatted("t")));
        try (Stream<Path> files = Files.walk(directory())) {
            assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                    .hasSize(40);
        }
    }

    @Test
    void aKeyWithTooManyValuesIsRefused() {
        createRows(20_001);

        assertThat(load("--hive-partition-key", "id", "-m", 1).failsWith(1)).contains("more than 20000 partitions");
    }

    @Test
    void anExportTakesTheChosenPartitions() {
        createRows(9);
        load(BY_REGION).succeeds();
        database.execute("CREATE TABLE copy (LIKE t)", "CREATE TABLE narrow (id int, name text)");

        export("copy", "--hive-partition", "region=r0", "--hive-partition", "region=r2")
                .succeeds();
        export("narrow", "--hcatalog-partition-keys", "region", "--hcatalog-partition-values", "r1")
                .succeeds();

        assertThat(database.rows("TABLE copy"))
                .containsExactlyInAnyOrderElementsOf(database.rows("SELECT * FROM t WHERE region <> 'r1'"));
        assertThat(database.rows("SELECT id FROM narrow")).containsExactlyInAnyOrder("1", "4", "7");
        assertThat(export("narrow").failsWith(1)).contains("partition column \"region\"");
        assertThat(export("copy", "--hive-partition", "region=r7").failsWith(1)).contains("has no partition region=r7");
    }
}
