package io.ladle;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.row.ErrorCode;
import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.RootedFileSystem;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release has stored is picked up and carried on. The README beside the fixtures says how each was written. */
class ReleasedFormatsTest {
    private static final String CHUNKS = "--target-dir disk:/orders --chunk-size 2 --state disk:/state";
    private static final String APPEND =
            "--target-dir disk:/orders --incremental append --check-column id --state disk:/state";
    private static final String MERGE =
            "--incremental lastmodified --check-column changed --merge-key id --state disk:/state --target-dir ";
    private static final String TEXT =
            "--fields-terminated-by ; --lines-terminated-by ~ --escaped-by ^ --null-string NIL --null-non-string ?";

    /** The rows of the fixtures {@code text} and {@code parquet}, three in each file. */
    private static final List<String> AWKWARD_ROWS = List.of(
            "1|item 1|2024-01-02 00:00:00",
            "2|item 2|2024-01-03 00:00:00",
            "3|NULL|NULL",
            "4|a;b~c,'d|NULL",
            "5||NULL",
            "6|null|NULL");

    private final TestDatabase shop = new TestDatabase("jdbc:h2:mem:shop", "sa", "secret");

    @TempDir
    Path root;

    private Path orders;

    /** The database lasts as long as this does. */
    private Connection connection;

    @BeforeEach
    void createShop() throws SQLException {
        orders = root.resolve("orders");
        connection = shop.connect();
        shop.execute("CREATE TABLE orders (id int PRIMARY KEY, item varchar(20), changed timestamp(0))");
    }

    @AfterEach
    void dropShop() throws SQLException {
        connection.close();
    }

    @Test
    void chunksGoOnWithTheNextOne() throws Exception {
        restore("chunks");
        addOrders(1, 7);

        assertThat(importOrders(CHUNKS).data()).containsEntry("output", "disk:/orders/chunk=3");

        assertThat(DataFiles.lines(orders.resolve("chunk=3"))).isEqualTo(lines(5, 6));
        assertThat(exported("disk:/orders")).isEqualTo(source("id <= 6"));
    }

    @Test
    void theRetryOfAChunkImportsNothing() throws Exception {
        restore("chunks");
        addOrders(1, 6);
        shop.execute("UPDATE orders SET item = 'read again'");

        assertThat(importOrders(CHUNKS + " --run-id first").data())
                .containsEntry("output", "disk:/orders/chunk=1")
                .containsEntry("rows", "2");

        assertThat(DataFiles.lines(orders)).isEqualTo(lines(1, 4));
    }

    @Test
    void theRerunOfAChunkReplacesItAndLeavesThePosition() throws Exception {
        restore("chunks");
        addOrders(1, 6);
        shop.execute("UPDATE orders SET item = 'corrected' WHERE id = 2");

        rerun("first", CHUNKS).succeeds();
        assertThat(exported("disk:/orders")).isEqualTo(source("id <= 4"));

        importOrders(CHUNKS).succeeds();
        assertThat(DataFiles.lines(orders.resolve("chunk=3"))).isEqualTo(lines(5, 6));
    }

    @Test
    void anAppendGoesOnAndItsRerunReplacesOnlyItsOwnFiles() throws Exception {
        restore("append");
        addOrders(1, 6);

        assertThat(importOrders(APPEND).rows()).isEqualTo(2);
        assertThat(DataFiles.lines(orders)).isEqualTo(lines(1, 6));

        shop.execute("UPDATE orders SET item = 'corrected' WHERE id = 3");
        assertThat(rerun("second", APPEND).rows()).isEqualTo(2);
        assertThat(exported("disk:/orders")).isEqualTo(source());
    }

    @Test
    void aMergeGoesOn() throws Exception {
        restore("merge");
        addOrders(1, 6);
        change(1, "2024-01-05 12:00:00");
        change(2, "2024-02-01 00:00:00");

        assertThat(importOrders(MERGE + "disk:/orders").rows()).isEqualTo(3);
        assertThat(exported("disk:/orders")).isEqualTo(source());

        change(3, "2024-02-02 00:00:00");
        assertThat(importOrders(MERGE + "disk:/orders").rows()).isEqualTo(1);
        assertThat(exported("disk:/orders")).isEqualTo(source());
    }

    @Test
    void aMergeIsRefusedWhenItsDirectoryIsGone() throws Exception {
        restore("merge");
        addOrders(1, 6);
        FileUtil.fullyDelete(orders.toFile());

        importOrders(MERGE + "disk:/orders").failsWith(ErrorCode.MERGE_BASE_MISSING);

        assertThat(DataFiles.visible(orders)).isEmpty();
    }

    @Test
    void aMergeIsRefusedInAnotherDirectory() throws Exception {
        restore("merge");
        addOrders(1, 6);
        importOrders("--target-dir disk:/other --where id=6").succeeds();

        importOrders(MERGE + "disk:/other").failsWith(ErrorCode.MERGE_BASE_MISSING);
        importOrders(MERGE + "disk:/new").failsWith(ErrorCode.MERGE_BASE_MISSING);

        assertThat(DataFiles.lines(root.resolve("other"))).isEqualTo(lines(6, 6));
        assertThat(DataFiles.visible(root.resolve("new"))).isEmpty();
    }

    @Test
    void aMergeIsRefusedInAnotherDirectoryWithAFileOfTheSameNameAndSize() throws Exception {
        restore("merge");
        addOrders(1, 6);
        change(1, "2024-01-05 12:00:00");
        importOrders("--target-dir disk:/other --where (id<5)AND(id<>2)").succeeds();
        assertThat(root.resolve("other/part-m-00000")).hasSize(94);

        importOrders(MERGE + "disk:/other").failsWith(ErrorCode.MERGE_BASE_MISSING);
    }

    @ParameterizedTest
    @CsvSource({"chunk-claimed, 4", "chunk-written, 4", "chunk-committed, 6"})
    void aKilledChunkCountsOnlyIfItHadCommitted(String fixture, int lastKey) throws Exception {
        restore(fixture);
        addOrders(1, 6);

        assertThat(importOrders(CHUNKS).data()).containsEntry("output", "disk:/orders/chunk=" + lastKey / 2);

        assertThat(DataFiles.lines(orders)).isEqualTo(lines(1, lastKey));
        assertNoWorkIsLeft();
    }

    @ParameterizedTest
    @ValueSource(strings = {"chunk-claimed", "chunk-written", "chunk-committed"})
    void theRetryOfAKilledChunkEndsWithThatChunk(String fixture) throws Exception {
        restore(fixture);
        addOrders(1, 6);

        assertThat(importOrders(CHUNKS + " --run-id second").data()).containsEntry("output", "disk:/orders/chunk=2");

        assertThat(DataFiles.lines(orders)).isEqualTo(lines(1, 4));
        assertNoWorkIsLeft();
    }

    @ParameterizedTest
    @CsvSource({"journal-undecided, 4", "journal-half-applied, 2"})
    void aJournalIsCompletedOnlyIfItWasDecided(String fixture, int rowsOwed) throws Exception {
        restore(fixture);
        addOrders(1, 6);

        assertThat(importOrders(APPEND).rows()).isEqualTo(rowsOwed);

        assertThat(exported("disk:/orders")).isEqualTo(source());
        assertNoWorkIsLeft();
    }

    @ParameterizedTest
    @CsvSource({"bucket-undecided, 5", "bucket-half-removed, 2", "bucket-half-added, 2"})
    void aJournalOnAnObjectStoreIsCompletedOnlyIfItWasDecided(String fixture, int rowsOwed) throws Exception {
        restore(fixture);
        addOrders(1, 6);
        change(1, "2024-01-05 12:00:00");

        assertThat(importOrders(MERGE + "bucket:/orders").rows()).isEqualTo(rowsOwed);

        assertThat(exported("bucket:/orders")).isEqualTo(source());
        assertNoWorkIsLeft();
    }

    @Test
    void anExportRefusesAHalfAppliedJournal() throws Exception {
        restore("journal-half-applied");

        exportToEmptyCopy("disk:/orders").failsWith(ErrorCode.DATASET_BUSY);

        assertThat(copied()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "parquet"})
    void aManifestTellsAnExportHowToRead(String fixture) throws Exception {
        restore(fixture);

        assertThat(exported("disk:/orders")).isEqualTo(AWKWARD_ROWS);
    }

    @ParameterizedTest
    @CsvSource({"text, " + TEXT, "parquet, --as-parquetfile"})
    void aManifestTakesAnAppendOfItsOwnFormatOnly(String fixture, String format) throws Exception {
        restore(fixture);
        shop.execute("INSERT INTO orders VALUES (7, 'x;y~z', NULL)");

        importOrders("--target-dir disk:/orders --append").failsWith(ErrorCode.SCHEMA_MISMATCH);
        importOrders("--target-dir disk:/orders --append " + format).succeeds();

        List<String> expected = new ArrayList<>(AWKWARD_ROWS);
        expected.add("7|x;y~z|NULL");
        assertThat(exported("disk:/orders")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"text, " + TEXT, "parquet, --as-parquetfile"})
    void aManifestTellsAMergeHowToRead(String fixture, String format) throws Exception {
        restore(fixture);
        shop.execute("INSERT INTO orders VALUES (2, 'x;y~z', NULL)");
        importOrders("--target-dir disk:/newer " + format).succeeds();

        ladle("merge", "--new-data disk:/newer --onto disk:/orders --target-dir disk:/merged --merge-key id")
                .succeeds();

        List<String> expected = new ArrayList<>(AWKWARD_ROWS);
        expected.set(1, "2|x;y~z|NULL");
        assertThat(exported("disk:/merged")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "parquet"})
    void aMissingFileIsRefusedUntilItIsAccepted(String fixture) throws Exception {
        restore(fixture);
        Files.delete(DataFiles.visible(orders).get(0));

        exportToEmptyCopy("disk:/orders").failsWith(ErrorCode.DATASET_FILE_MISSING);
        assertThat(copied()).isEmpty();

        ladle("accept", "--dir disk:/orders").succeeds();
        assertThat(exported("disk:/orders")).isEqualTo(AWKWARD_ROWS.subList(3, 6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "parquet"})
    void aCutFileIsRefused(String fixture) throws Exception {
        restore(fixture);
        cutLastFile("6;null;?~".length());

        exportToEmptyCopy("disk:/orders").failsWith(ErrorCode.DATASET_FILE_CHANGED);

        assertThat(copied()).isEmpty();
    }

    @Test
    void aTextFileWithoutItsLastRowCanBeAccepted() throws Exception {
        restore("text");
        cutLastFile("6;null;?~".length());

        ladle("accept", "--dir disk:/orders").succeeds();

        assertThat(exported("disk:/orders")).isEqualTo(AWKWARD_ROWS.subList(0, 5));
    }

    @Test
    void anImportsReceiptStopsItsRetryAndGuidesItsRerun() throws Exception {
        restore("import-receipt");
        addOrders(1, 3);
        String flags = "--target-dir disk:/orders --append";

        assertThat(importOrders(flags + " --run-id first").rows()).isEqualTo(2);
        assertThat(DataFiles.lines(orders)).isEqualTo(lines(1, 2));

        rerun("first", flags).succeeds();
        assertThat(DataFiles.lines(orders)).isEqualTo(lines(1, 3));
    }

    @Test
    void aReceiptInTheTableStopsAnExportsRetry() throws Exception {
        restore("export-receipt-table");

        assertThat(export(shop, "--run-id load").rows()).isEqualTo(2);
        assertThat(copied()).isEqualTo(AWKWARD_ROWS.subList(0, 2));

        export(shop, "--run-id another").succeeds();
        assertThat(shop.count("copy")).isEqualTo(4);
    }

    @Test
    void aReceiptInFilesStopsAnExportsRetry() throws Exception {
        restore("export-receipt-files");

        assertThat(export(clerk(), "--run-id load --state disk:/receipts").rows())
                .isEqualTo(2);

        assertThat(copied()).isEqualTo(AWKWARD_ROWS.subList(0, 2));
    }

    @Test
    void aPendingReceiptMakesTheRetryAsk() throws Exception {
        restore("export-receipt-pending");

        export(clerk(), "--run-id load --state disk:/receipts").failsWith(ErrorCode.OUTCOME_UNKNOWN);

        assertThat(copied()).isEqualTo(AWKWARD_ROWS.subList(0, 2));
    }

    @Test
    void stagedRowsArePublishedOnce() throws Exception {
        restore("staged");
        assertThat(copied()).isEmpty();
        String flags = "--table copy --staged ladle_s9c7b5030c --run-id publish";

        assertThat(ladle("migrate", flags, shop.flags()).rows()).isEqualTo(2);
        assertThat(ladle("migrate", flags, shop.flags()).rows()).isEqualTo(2);

        assertThat(copied()).isEqualTo(AWKWARD_ROWS.subList(0, 2));
        assertThat(shop.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
                .containsExactlyInAnyOrder("ORDERS", "COPY", "LADLE_RECEIPTS");
    }

    @Test
    void aSavedJobGoesOnFromItsState() throws Exception {
        restore("saved-job");
        addOrders(1, 3);

        assertThat(ladle("job", "--meta-connect disk:/metastore --exec nightly -- --password secret")
                        .rows())
                .isEqualTo(1);

        assertThat(DataFiles.lines(orders))
                .containsExactly(
                        "1;item 1;2024-01-02 00:00:00.0",
                        "2;item 2;2024-01-03 00:00:00.0",
                        "3;item 3;2024-01-04 00:00:00.0");
    }

    /** Git keeps neither empty directories nor times, and the records depend on both. So a listing has them. */
    private void restore(String name) throws IOException, URISyntaxException {
        Path fixture = Path.of(getClass().getResource("released/" + name).toURI());
        List<String[]> entries = Files.readAllLines(fixture.resolve("listing.txt")).stream()
                .map(line -> line.split(" ", 2))
                .toList();
        for (String[] entry : entries) {
            if (entry[1].endsWith("/")) {
                Files.createDirectories(root.resolve(entry[1]));
            } else {
                Files.copy(fixture.resolve(entry[1]), root.resolve(entry[1]));
            }
        }
        for (String[] entry : entries) {
            Files.setLastModifiedTime(root.resolve(entry[1]), FileTime.from(Instant.parse(entry[0])));
        }
        Path tables = fixture.resolve("database.sql");
        if (Files.exists(tables)) {
            shop.execute(Files.readString(tables));
        }
    }

    private void addOrders(int first, int last) {
        shop.execute("INSERT INTO orders SELECT x, 'item ' || x, DATEADD(DAY, x, TIMESTAMP '2024-01-01 00:00:00')"
                + " FROM SYSTEM_RANGE(" + first + ", " + last + ")");
    }

    private void change(int id, String time) {
        shop.execute("UPDATE orders SET item = 'changed', changed = TIMESTAMP '" + time + "' WHERE id = " + id);
    }

    /** The orders of {@link #addOrders} in a text file. */
    private static List<String> lines(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> id + ",item " + id + ",2024-01-0" + (id + 1) + " 00:00:00.0")
                .toList();
    }

    private List<String> source() {
        return source("TRUE");
    }

    private List<String> source(String condition) {
        return shop.rows("SELECT * FROM orders WHERE " + condition + " ORDER BY id");
    }

    private List<String> copied() {
        return shop.rows("SELECT * FROM copy ORDER BY id");
    }

    /** A directory's rows as an export reads them, which also checks its files against their manifests. */
    private List<String> exported(String directory) {
        exportToEmptyCopy(directory).succeeds();
        return copied();
    }

    private Cli.Result exportToEmptyCopy(String directory) {
        shop.execute("DROP TABLE IF EXISTS copy", "CREATE TABLE copy (id int, item varchar(20), changed timestamp(0))");
        return ladle("export", "--table copy --export-dir " + directory, shop.flags());
    }

    private Cli.Result export(TestDatabase database, String flags) {
        return ladle("export", "--table copy --export-dir disk:/orders " + flags, database.flags());
    }

    /** A role that can create no table, and so keeps its receipts in files. */
    private TestDatabase clerk() {
        shop.execute("CREATE USER clerk PASSWORD 'secret'", "GRANT SELECT, INSERT ON copy TO clerk");
        return shop.withUser("clerk");
    }

    private Cli.Result importOrders(String flags) {
        return ladle("import", "--table orders -m 1 " + flags, shop.flags());
    }

    private Cli.Result rerun(String runId, String flags) {
        return Cli.ladleAs(
                new RunIdentity(runId, "rerun"), command("import", "--table orders -m 1 " + flags, shop.flags()));
    }

    private Cli.Result ladle(String tool, String flags, Object... more) {
        return Cli.ladle(command(tool, flags, more));
    }

    private List<String> command(String tool, String flags, Object... more) {
        return Cli.words(tool, RootedFileSystem.settings(root), "-Dladle.runs.dir=disk:/runs", flags.split(" "), more);
    }

    private void cutLastFile(int bytes) throws IOException {
        Path file = DataFiles.visible(orders).get(1);
        byte[] content = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(content, content.length - bytes));
    }

    private void assertNoWorkIsLeft() throws IOException {
        try (Stream<Path> entries = Files.walk(root)) {
            assertThat(entries.map(entry -> root.relativize(entry).toString()))
                    .noneMatch(entry -> entry.contains("_ladle_work_") || entry.contains("_ladle_pending"));
        }
    }
}
