package io.ladle.transfer.importing;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.row.ErrorCode;
import io.ladle.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A table {@code t} to import, and a table {@code copy} with one row, to export into. */
abstract class DatasetFixture extends ImportFixture {
    static final List<Object> MERGING =
            List.of("--incremental", "lastmodified", "--check-column", "changed", "--merge-key", "id");

    @BeforeEach
    void createCopy() {
        database.execute(
                "CREATE TABLE copy (id bigint, name text, changed timestamp)", "INSERT INTO copy VALUES (-1, 'old')");
    }

    void createChangingRows(int count) {
        createRows(count);
        database.execute("ALTER TABLE t ADD changed timestamp NOT NULL DEFAULT '2020-01-01'");
    }

    void changeRow(int id, int day) {
        database.execute("UPDATE t SET name = 'new', changed = date '2020-01-01' + " + day + " WHERE id = " + id);
    }

    Cli.Result replaceCopy(Object input, Object... flags) {
        return Cli.ladle("export", database.flags(), "--table", "copy", "--export-dir", input, "--replace", flags);
    }

    static Cli.Result accept(Path directory, Object... flags) {
        return Cli.ladle("accept", "--dir", directory, flags);
    }

    /** Asserts a failure with a code, and returns its message. */
    static String refusal(Cli.Result result, ErrorCode code) {
        assertThat(result.outcome().exitCode()).as(result.out()).isNotZero();
        assertThat(result.outcome().data()).as(result.err()).containsEntry("errorCode", code.id());
        return result.outcome().message();
    }

    void assertCopyIsUnchanged() {
        assertThat(database.rows("SELECT id FROM copy")).containsExactly("-1");
    }

    static void deleteTree(Path directory) throws IOException {
        org.apache.commons.io.FileUtils.deleteDirectory(directory.toFile());
    }
}
