package io.ladle.transfer.importing;

import static io.ladle.testing.CrashingFileSystem.uri;
import static io.ladle.testing.DataFiles.ids;
import static io.ladle.testing.DataFiles.names;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.CrashingFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ends or stalls an import before each change that it makes to the file system, one after another. */
@Tag("slow")
class CrashTest extends ImportFixture {
    private static final int MORE_STEPS_THAN_A_RUN_HAS = 200;

    @AfterEach
    void revive() {
        CrashingFileSystem.revive();
    }

    private Cli.Result run(RunIdentity identity, Object... flags) {
        return importingAs(identity, "--table", "t", "--target-dir", uri(target), flags);
    }

    private List<Object> following(String mode) {
        return List.of(
                mode.equals("chunks") ? List.of("--chunk-size", 1000) : List.of("--incremental", mode),
                "--state",
                uri(state));
    }

    @ParameterizedTest
    @ValueSource(strings = {"chunks", "append"})
    void concurrentWritersAndACrashAtEachStepLoseAndRepeatNothing(String mode) throws IOException {
        database.execute("CREATE TABLE t (id bigserial PRIMARY KEY)");
        AtomicBoolean writing = new AtomicBoolean(true);
        ExecutorService pool = Executors.newCachedThreadPool();
        List<CompletableFuture<Void>> writers = Stream.of(1, 2, 3)
                .map(seed -> CompletableFuture.runAsync(() -> write(new Random(seed), writing), pool))
                .toList();
        int crashes = 0;
        try {
            Random random = new Random(42);
            for (boolean died = true; died; crashes++) {
                database.execute("INSERT INTO t DEFAULT VALUES");
                RunIdentity identity = new RunIdentity("run " + crashes, "");
                CrashingFileSystem.dieAfter(crashes);
                run(identity, following(mode));
                died = CrashingFileSystem.revive();
                assertThat(ids(target)).doesNotHaveDuplicates();
                run(random.nextBoolean() ? identity : RunIdentity.fresh(), following(mode))
                        .succeeds();
                assertThat(crashes).isLessThan(MORE_STEPS_THAN_A_RUN_HAS);
            }
        } finally {
            writing.set(false);
            writers.forEach(CompletableFuture::join);
            pool.shutdown();
        }
        run(RunIdentity.fresh(), following(mode)).succeeds();

        assertThat(crashes).isGreaterThan(20);
        assertThat(ids(target).stream().map(String::valueOf))
                .containsExactlyElementsOf(database.rows("SELECT id FROM t ORDER BY id"));
        assertThat(unfinished(target)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"chunks", "append"})
    void aStaleAttemptThatWakesAtAnyStepCannotDeliverAgain(String mode) {
        createRows(0);
        int step = 0;
        for (AtomicBoolean stalled = new AtomicBoolean(true); stalled.getAndSet(false); step++) {
            addRows(step + 1, step + 1);
            CrashingFileSystem.stallAfter(step, () -> {
                stalled.set(true);
                run(RunIdentity.fresh(), following(mode)).succeeds();
            });

            Cli.Result stale = run(RunIdentity.fresh(), following(mode));

            assertThat(stale.outcome().exitCode())
                    .as("step %d: %s", step, stale.err())
                    .isIn(0, 75);
            assertThat(ids(target)).as("step %d", step).isEqualTo(range(1, step + 1));
        }
        assertThat(step).isGreaterThan(20);
    }

    @Test
    void aReplacementIsMarkedCompleteOnlyWhenItIsWhollyOldOrWhollyNew() {
        createRows(3000);
        run(RunIdentity.fresh(), "--where", "id <= 1000", "-m", 2).succeeds();
        int step = 0;
        for (boolean died = true; died; step++) {
            List<Long> before = ids(target);
            List<Long> after = range(step + 2, 3000);
            RunIdentity identity = new RunIdentity("run " + step, "");
            Object[] flags = {"--delete-target-dir", "--where", "id >= " + (step + 2), "-m", 2};
            CrashingFileSystem.dieAfter(step);
            run(identity, flags);
            died = CrashingFileSystem.revive();
            if (Files.exists(target.resolve("_SUCCESS"))) {
                assertThat(ids(target)).as("step %d", step).isIn(before, after);
            }

            run(identity, flags).succeeds();

            assertThat(ids(target)).as("step %d", step).isEqualTo(after);
            assertThat(names(target)).as("step %d", step).contains("_SUCCESS").doesNotContain("_ladle_pending");
        }
        assertThat(step).isGreaterThan(20);
    }

    @Test
    void appendsThatRunSideBySideAllLand() {
        createRows(8);
        ExecutorService pool = Executors.newCachedThreadPool();
        importTable("--append", "--where", "id = 1").succeeds();

        range(2, 8).stream()
                .map(id -> CompletableFuture.supplyAsync(() -> importTable("--append", "--where", "id = " + id), pool))
                .toList()
                .forEach(append -> append.join().succeeds());
        pool.shutdown();

        assertThat(ids(target)).isEqualTo(range(1, 8));
    }

    /** Inserts rows in transactions that take their time, and rolls some of them back. */
    private void write(Random random, AtomicBoolean writing) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (writing.get()) {
                statement.execute("INSERT INTO t DEFAULT VALUES; SELECT pg_sleep(" + random.nextInt(80) / 1000.0 + ")");
                if (random.nextInt(4) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Data that a crash has left in a journal or a workspace. */
    private static List<Path> unfinished(Path directory) throws IOException {
        List<Path> left = new ArrayList<>();
        try (Stream<Path> tree = Files.walk(directory)) {
            tree.filter(path -> path.toString().matches(".*/_ladle_(work|pending).*"))
                    .filter(path ->
                            Files.isRegularFile(path) && !path.toString().endsWith(".json"))
                    .forEach(left::add);
        }
        return left;
    }
}
