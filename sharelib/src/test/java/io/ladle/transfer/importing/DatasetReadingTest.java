package io.ladle.transfer.importing;

import static io.ladle.testing.DataFiles.ids;
import static io.ladle.testing.DataFiles.visible;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ladle.cli.Ladle;
import io.ladle.row.ErrorCode;
import io.ladle.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever reads a directory holds it to its manifest, and never takes what it cannot read for empty. */
@Tag("slow")
class DatasetReadingTest extends DatasetFixture {
    @Test
    void aMissingPartIsRefusedUntilTheDirectoryIsAccepted() throws IOException {
        createRows(20_000);
        importTable("-m", 4).succeeds();
        Path part = target.resolve("part-m-00002");
        long lost = Files.readAllLines(part).size();
        Files.delete(part);

        for (Object input :
                List.of(target, target.getParent(), target + "/part-*", target.getParent() + "/*/part-m-00002*")) {
            assertThat(refusal(replaceCopy(input), ErrorCode.DATASET_FILE_MISSING))
                    .contains("part-m-00002", "ladle accept --dir file:" + target, "--full-refresh");
        }
        assertCopyIsUnchanged();
        assertThat(replaceCopy(target.resolve("part-m-00001")).rows()).isPositive();

        assertThat(accept(target, "--dry-run").succeeds().out()).contains("deleted", "part-m-00002");
        refusal(replaceCopy(target), ErrorCode.DATASET_FILE_MISSING);
        assertThat(accept(target.getParent()).data()).containsEntry("deleted", "1");
        assertThat(replaceCopy(target).rows()).isEqualTo(20_000 - lost);
    }

    @Test
    void aFileThatWasCutIsRefusedByEveryTool() throws IOException {
        createChangingRows(100);
        importTable().succeeds();
        Path other = scratch.resolve("other");
        importing("--table", "t", "--target-dir", other).succeeds();
        Path part = target.resolve("part-m-00000");
        byte[] whole = Files.readAllBytes(part);
        Files.write(part, Arrays.copyOf(whole, whole.length - 20));
        Path merged = scratch.resolve("merged");

        for (Cli.Result result : List.of(
                replaceCopy(target),
                replaceCopy(part),
                importTable("--append"),
                importTable("--merge-key", "id"),
                Cli.ladle("merge", "--new-data", other, "--onto", target, "--target-dir", merged, "--merge-key", "id"),
                Cli.ladle(
                        "merge", "--new-data", target, "--onto", other, "--target-dir", merged, "--merge-key", "id"))) {
            assertThat(refusal(result, ErrorCode.DATASET_FILE_CHANGED)).contains("part-m-00000", "ladle accept");
        }
        assertCopyIsUnchanged();
        assertThat(merged).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"textfile, stream", "textfile, staged", "parquetfile, stream", "avrodatafile, staged", "orcfile, stream"
    })
    void aChangeThatKeepsTheSizeAndTheTimeIsFoundByTheChecksum(String format, String route) throws IOException {
        createChangingRows(30_000);
        database.execute("UPDATE t SET name = 'needle' WHERE id = 29000");
        importTable("--as-" + format, "--compression-codec", "none", "-m", 1).succeeds();
        assertThat(replaceCopy(target, "--route", route, "-m", 3).rows()).isEqualTo(30_000);
        Path part = visible(target).get(0);
        FileTime time = Files.getLastModifiedTime(part);
        String content = Files.readString(part, StandardCharsets.ISO_8859_1);
        Files.writeString(part, content.replace("needle", "noodle"), StandardCharsets.ISO_8859_1);
        Files.setLastModifiedTime(part, time);

        assertThat(replaceCopy(target, "--route", route, "-m", 3).failsWith(1)).containsPattern("checksum|CRC");
        importTable("--as-" + format, "--merge-key", "id", "--where", "id = 1").failsWith(1);

        assertThat(database.count("copy WHERE name = 'needle'")).isOne();
    }

    @Test
    void aLineThatWasCorrectedByHandLoadsOnceItIsAccepted() throws IOException {
        createRows(3);
        importTable("--fields-terminated-by", "|").succeeds();
        Files.write(target.resolve("part-m-00000"), List.of("1|row 1", "3|mended"));

        assertThat(accept(target).data()).containsEntry("changed", "1");

        replaceCopy(target).succeeds();
        assertThat(database.rows("SELECT id, name FROM copy ORDER BY id")).containsExactly("1|row 1", "3|mended");
        assertThat(accept(target).succeeds().out()).startsWith("No file");
    }

    @Test
    void aFileThatWasAddedIsReadAsItsNeighboursAreUnlessItsNameSaysOtherwise() throws IOException {
        createRows(1);
        importTable("--columns", "name,id", "--fields-terminated-by", "|", "--null-string", "\\\\N")
                .succeeds();
        Files.write(target.resolve("fixed"), List.of("\\N|2"));
        Files.write(target.resolve("more.csv"), List.of("id,name", "3,\"a,b\""));

        assertThat(replaceCopy(target).succeeds().err()).contains("2 files that no manifest lists", "fixed");
        assertThat(accept(target).succeeds().out()).contains("unlisted", "more.csv");

        assertThat(database.rows("SELECT id, name FROM copy ORDER BY id"))
                .containsExactly("1|row 1", "2|NULL", "3|a,b");
    }

    @Test
    void aChunkThatIsMissingFromBetweenOthersIsRefusedUntilItIsAccepted() throws IOException {
        createRows(4);
        for (int chunk = 1; chunk <= 4; chunk++) {
            importTable("--chunk-size", 1, "--state", state).succeeds();
        }
        deleteTree(target.resolve("chunk=1"));
        assertThat(replaceCopy(target).rows()).isEqualTo(3);
        deleteTree(target.resolve("chunk=3"));

        assertThat(refusal(replaceCopy(target), ErrorCode.DATASET_FILE_MISSING)).contains("chunk=3", "ladle accept");

        assertThat(accept(target).data()).containsEntry("deleted", "1");
        assertThat(replaceCopy(target).rows()).isEqualTo(2);
    }

    @Test
    void aHiddenFileThatIsNamedIsReadAndVouchesForNothing() throws IOException {
        createRows(2);
        importTable().succeeds();

        refusal(replaceCopy(target.resolve("_SUCCESS")), ErrorCode.INPUT_EMPTY);
        assertThat(replaceCopy(Files.writeString(scratch.resolve("_rows.csv"), "id\n1\n"))
                        .rows())
                .isOne();
    }

    @Test
    void anAppendDoesNotHideAMissingFile() throws IOException {
        createRows(3);
        importTable("--append", "--where", "id = 1").succeeds();
        importTable("--append", "--where", "id = 2").succeeds();
        Files.delete(target.resolve("part-m-00001"));

        importTable("--append", "--where", "id = 3").succeeds();

        assertThat(ids(target)).containsExactly(1L, 3L);
        assertThat(refusal(replaceCopy(target), ErrorCode.DATASET_FILE_MISSING)).contains("part-m-00001");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDirectoryThatIsReplacedWhileItIsExportedIsNoMixture(boolean hasManifest) throws SQLException {
        createRows(4000);
        Object[] flags = {"-m", 4, "--delete-target-dir", hasManifest ? List.of() : "--no-manifest"};
        importTable(flags).succeeds();
        database.execute("UPDATE t SET name = upper(name)");
        CompletableFuture<Cli.Result> export;
        try (java.sql.Connection blocker = database.connect()) {
            blocker.setAutoCommit(false);
            blocker.createStatement().execute("LOCK copy IN SHARE MODE");
            export = CompletableFuture.supplyAsync(() -> replaceCopy(target, "--columns", "id,name"));
            await().until(() -> database.count("pg_locks WHERE NOT granted AND relation = 'copy'::regclass") > 0);

            importTable(flags).succeeds();
        }

        export.join().failsWith(75);
        refusal(export.join(), ErrorCode.DATASET_BUSY);
        assertCopyIsUnchanged();
    }

    @Test
    void aPipeAndABrokenLinkNeverCountAsEmpty() throws IOException, InterruptedException {
        Path pipe = scratch.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Files.createFile(Files.createDirectories(target).resolve("_SUCCESS"));
        Files.createSymbolicLink(target.resolve("part-0"), scratch.resolve("unmounted"));

        for (Object input : List.of(pipe, "/dev/null", target, target + "/part-*")) {
            refusal(replaceCopy(input), ErrorCode.DATASET_UNREADABLE);
        }

        assertCopyIsUnchanged();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "\n"})
    void aFileWithNoRecordsEmptiesATableOnlyIfItIsMarkedComplete(String content) throws IOException {
        Files.writeString(Files.createDirectories(target).resolve("rows.txt"), content);

        assertThat(refusal(replaceCopy(target), ErrorCode.INPUT_EMPTY)).contains("_SUCCESS");
        refusal(replaceCopy(target.resolve("rows.txt"), "--route", "staged"), ErrorCode.INPUT_EMPTY);
        assertCopyIsUnchanged();

        Files.createFile(target.resolve("_SUCCESS"));
        replaceCopy(target).succeeds();
        assertThat(database.count("copy")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "not a row\n"})
    void stagingNoRowsByAccidentEmptiesNoTableLater(String content) throws IOException {
        Files.writeString(Files.createDirectories(target).resolve("part-0"), content);
        Cli.ladle(
                        "export",
                        database.flags(),
                        "--table",
                        "copy",
                        "--export-dir",
                        target,
                        "--stage-only",
                        "--max-rejects",
                        1)
                .succeeds();

        refusal(Cli.ladle("migrate", database.flags(), "--table", "copy", "--replace"), ErrorCode.INPUT_EMPTY);

        assertCopyIsUnchanged();
    }

    @Test
    void aPartitionWhoseKeyStartsWithAnUnderscoreIsRead() throws IOException {
        database.execute("ALTER TABLE copy DROP changed", "ALTER TABLE copy ADD _dt int");
        Files.writeString(Files.createDirectories(target.resolve("_dt=1")).resolve("part-0"), "7,seven\n");
        Files.createFile(target.resolve("_SUCCESS"));

        replaceCopy(target).succeeds();

        assertThat(database.rows("SELECT * FROM copy")).containsExactly("7|seven|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-parquetfile", "--as-textfile", "--no-manifest"})
    void thePartitionThatThePathNamesFillsAColumnThatTheFilesLack(String format) {
        createRows(1);
        database.execute("ALTER TABLE copy DROP changed", "ALTER TABLE copy ADD day date");
        target = scratch.resolve("agg/day=2026-12-31");
        importTable(format).succeeds();

        for (Object input : List.of(target, visible(target).get(0), target + "/part-*")) {
            replaceCopy(input).succeeds();
            assertThat(database.rows("SELECT * FROM copy")).containsExactly("1|row 1|2026-12-31");
        }

        database.execute("ALTER TABLE t ADD day date DEFAULT '2001-02-03'");
        importTable(format, "--delete-target-dir").succeeds();
        replaceCopy(target).succeeds();
        assertThat(database.rows("SELECT * FROM copy")).containsExactly("1|row 1|2001-02-03");
    }

    @Test
    void manyWideFilesFitASmallHeap() throws IOException, InterruptedException {
        List<String> columns =
                IntStream.range(0, 100).mapToObj(index -> "column_" + index).toList();
        database.execute("CREATE TABLE wide (" + String.join(" int, ", columns) + " int, day int)");
        String file = String.join(",", columns) + "\n" + "1,".repeat(99) + "1\n";
        for (int day = 0; day < 6000; day++) {
            Files.writeString(
                    Files.createDirectories(target.resolve("day=" + day)).resolve("a.csv"), file);
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        Process export = new ProcessBuilder(Cli.words(
                        List.of(java, "-Xmx48m", "-XX:+UseSerialGC", "-cp", System.getProperty("java.class.path")),
                        List.of(
                                Ladle.class.getName(),
                                "export",
                                database.flags(),
                                "--table",
                                "wide",
                                "--export-dir",
                                target)))
                .redirectErrorStream(true)
                .start();

        String output = new String(export.getInputStream().readAllBytes(), UTF_8);
        assertThat(export.waitFor()).as(output).isZero();
        assertThat(database.rows("SELECT count(*), count(DISTINCT day) FROM wide"))
                .containsExactly("6000|6000");
    }
}
