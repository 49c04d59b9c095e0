package io.ladle.transfer.exporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.row.ErrorCode;
import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an export plans on a cluster. The input is sparse files on a file system that is not the local one. */
class RouteChoiceTest extends ExportFixture {
    private static final int FILES = 8;

    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.postgres();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9 | 7  | --run-on auto   | in one stream
            9 | 7  | --replace       | in one stream
            9 | 8  | --run-on auto   | staged by 4 map tasks on YARN
            9 | 16 | --run-on auto   | staged by 8 map tasks on YARN
            9 | 16 | --route stream  | in one stream
            8 | 16 | --run-on auto   | in one stream
            2 | 1  | --update-key c1 | in one stream
            2 | 2  | --update-key c1 | staged by 4 map tasks on YARN
            2 | 2  | --route staged  | staged by 4 map tasks on YARN
            2 | 1  | --run-on yarn   | staged by 4 map tasks on YARN
            """)
    void aJobIsPlannedOnlyWhereItMakesUpForItsStart(int columns, long gibibytes, String flags, String plan)
            throws IOException {
        database.execute(IntStream.rangeClosed(1, columns)
                .mapToObj(number -> "c" + number + " integer")
                .collect(Collectors.joining(", ", "CREATE TABLE numbers (", ")")));
        String[] lines =
                Collections.nCopies(100_000, "1" + ",1".repeat(columns - 1)).toArray(String[]::new);
        for (int number = 0; number < FILES; number++) {
            Path rows = file("part-" + number, lines);
            try (RandomAccessFile sparse = new RandomAccessFile(rows.toFile(), "rw")) {
                sparse.setLength((gibibytes << 30) / FILES);
            }
        }
        String mounts = directory.getFileName().toString();

        Cli.Result result = Cli.ladle(
                "export",
                "-Dmapreduce.framework.name=yarn",
                "-Dfs.viewfs.mounttable." + mounts + ".link./in=" + input.toUri(),
                database.flags(),
                List.of("--table", "numbers", "--export-dir", "viewfs://" + mounts + "/in", "--dry-run"),
                List.of(flags.split(" ")));

        assertThat(result.succeeds().out()).contains(plan);
    }

    @Test
    void aDryRunKnowsThatTheRoleCannotStage() {
        database.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC, " + database.user());
        String name = database.url().replaceAll(".*/|\\?.*", "");
        database.execute("REVOKE TEMP ON DATABASE " + name + " FROM PUBLIC, " + database.user());
        file("a", lines(1, 3));
        List<String> upsert = List.of("--update-key", "id", "--update-mode", "allowinsert");

        assertThat(export(Route.STREAM, upsert, "--dry-run").data()).containsEntry("route", "in one stream");
        assertThat(export(Route.STREAM, upsert).succeeds().out()).contains("in one stream");
        assertThat(export(Route.STAGED, "--dry-run").failsWith(ErrorCode.PERMISSION_DENIED))
                .isEqualTo(export(Route.STAGED).failsWith(ErrorCode.PERMISSION_DENIED));
    }
}
