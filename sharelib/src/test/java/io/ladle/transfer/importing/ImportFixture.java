package io.ladle.transfer.importing;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.CrashingFileSystem;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A PostgreSQL database, and room for a target and a state. */
abstract class ImportFixture {
    final TestDatabase database = TestDatabase.postgres();

    @TempDir
    Path scratch;

    Path target;
    Path state;

    @BeforeEach
    void choosePaths() {
        target = scratch.resolve("data").resolve("target");
        state = scratch.resolve("state");
    }

    /** Makes the table {@code t}, with ids from 1. */
    void createRows(int count) {
        database.execute("CREATE TABLE t (id bigint PRIMARY KEY, name text)");
        addRows(1, count);
    }

    void addRows(int first, int last) {
        database.execute("INSERT INTO t SELECT g, 'row ' || g FROM generate_series(" + first + ", " + last + ") g");
    }

    Cli.Result importing(Object... flags) {
        return importingAs(RunIdentity.fresh(), flags);
    }

    Cli.Result importingAs(RunIdentity identity, Object... flags) {
        return Cli.ladleAs(
                identity,
                "import",
                "-Dladle.runs.dir=" + CrashingFileSystem.uri(scratch.resolve("runs")),
                CrashingFileSystem.settings(),
                database.readOnly().flags(),
                flags);
    }

    /** Imports {@code t} into the target. */
    Cli.Result importTable(Object... flags) {
        return importTableAs(RunIdentity.fresh(), flags);
    }

    Cli.Result importTableAs(RunIdentity identity, Object... flags) {
        return importingAs(identity, "--table", "t", "--target-dir", target, flags);
    }

    static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
