package io.ladle.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.S3Server;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Ladle keeps beside datasets, with S3 as the default file system. */
@Tag("slow")
class StoreAsHomeTest {
    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();
    private final Path home = new Path(bucket + "/user/" + System.getProperty("user.name"));
    private final List<Object> site = List.of(s3.settings(), "-Dfs.defaultFS=" + bucket);
    private final TestDatabase database = TestDatabase.postgres();

    @BeforeEach
    void createTable() throws IOException {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
        write("password", database.password());
    }

    @AfterEach
    void revive() {
        s3.revive();
    }

    @Test
    void aSavedJobGoesOnWhereItStoppedAndIsDeletedWithItsState() throws IOException {
        create("out").succeeds();
        assertThat(create("other").failsWith(1)).contains("exists in " + home + "/.ladle/metastore");
        assertThat(job("--exec", "new").rows()).isEqualTo(3);
        database.execute("INSERT INTO t VALUES (4)");

        assertThat(job("--exec", "new").rows()).isOne();
        assertThat(job("--show", "new").succeeds().out()).contains("incremental.last.value = 4");
        assertThat(job("--list").succeeds().out()).contains("new");

        assertThat(job("--delete", "new").succeeds().out()).contains("Deleted");
        assertThat(store().list(new Path(home, ".ladle/metastore"))).isEmpty();
    }

    @Test
    void whereverADeletionDiesTheJobIsWholeOrGoneAndItsSuccessorStartsAfresh() {
        for (int changes = 0; ; changes++) {
            create("out" + changes).succeeds();
            assertThat(job("--exec", "new").rows()).isEqualTo(3);

            s3.dieAfter(changes);
            job("--delete", "new");
            if (!s3.revive()) {
                assertThat(changes).isGreaterThan(1);
                return;
            }
            if (job("--list").succeeds().out().contains("new")) {
                assertThat(job("--exec", "new").rows()).isZero();
                job("--delete", "new").succeeds();
            }
        }
    }

    @Test
    void whereverACreationDiesADeletionFreesTheName() {
        boolean died = true;
        for (int changes = 0; died; changes++) {
            s3.dieAfter(changes);
            create("first");
            died = s3.revive();

            job("--delete", "new").succeeds();
            create("second").succeeds();
            assertThat(job("--show", "new").succeeds().out()).contains("second");
            job("--delete", "new").succeeds();
        }
    }

    @Test
    void whereverAnExportWithReceiptsInTheStoreDiesItsRetryLoadsTheRowsOnce() throws IOException {
        write("in/rows", "1\n2\n");
        database.execute(
                "CREATE TABLE copy (id int)", "REVOKE CREATE ON SCHEMA public FROM PUBLIC, " + database.user());
        boolean died = true;
        for (int changes = 0; died; changes++) {
            database.execute("TRUNCATE copy");
            s3.dieAfter(changes);
            export("--run-id", "run" + changes);
            died = s3.revive();

            export("--run-id", "run" + changes).succeeds();

            assertThat(database.count("copy")).as("after %d changes", changes).isEqualTo(2);
        }
        assertThat(store().list(new Path(home, ".ladle/receipts"))).hasSizeGreaterThan(2);
    }

    @Test
    void rejectedRowsCanBeExportedFromWhereTheyAreKept() throws IOException {
        write("in/rows", "1\nbad\n");
        database.execute("CREATE TABLE copy (id int)", "CREATE TABLE bad (id text)");

        export("--max-rejects", 1, "--reject-dir", "rejects").succeeds();

        Path rejects = store().list(new Path(home, "rejects")).get(0).getPath();
        Cli.ladle("export", site, connection(), "--table", "bad", "--export-dir", rejects)
                .succeeds();
        assertThat(database.rows("SELECT id FROM bad")).containsExactly("bad");
    }

    private Cli.Result create(String target) {
        return job(
                List.of("--create", "new", "--", "import", connection(), "--table", "t", "--target-dir", target),
                List.of("--incremental", "append", "--check-column", "id"));
    }

    private Cli.Result job(Object... flags) {
        return Cli.ladle("job", site, flags);
    }

    private Cli.Result export(Object... flags) {
        return Cli.ladle("export", site, connection(), "--table", "copy", "--export-dir", "in", flags);
    }

    private List<String> connection() {
        return List.of("--connect", database.url(), "--username", database.user(), "--password-file", "password");
    }

    private void write(String name, String text) throws IOException {
        store().write(new Path(home, name), text.getBytes(UTF_8));
    }

    /** Asked for each time, since a saved job closes the clients that are open. */
    private Volume store() throws IOException {
        return Volume.of(home, s3.conf());
    }
}
