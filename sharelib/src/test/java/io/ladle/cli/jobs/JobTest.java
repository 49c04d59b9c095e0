package io.ladle.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTest {
    private final TestDatabase database = TestDatabase.postgres();

    @TempDir
    Path scratch;

    private Path metastore;
    private Path target;
    private List<Object> importing;

    @BeforeEach
    void createTable() throws IOException {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
        metastore = scratch.resolve("metastore");
        target = scratch.resolve("out");
        Path password = Files.writeString(scratch.resolve("password"), database.password());
        importing = List.of(
                "import",
                "--connect",
                database.url(),
                "--username",
                database.user(),
                "--password-file",
                password,
                "--table",
                "t",
                "--target-dir",
                target);
    }

    private Cli.Result job(Object... flags) {
        return Cli.ladle("job", "--meta-connect", metastore, flags);
    }

    private void createIncremental() {
        job("--create", "new", "--", importing, "--incremental", "append", "--check-column", "id", "--last-value", 1)
                .succeeds();
    }

    @Test
    void anIncrementalJobGoesOnWhereItStopped() {
        createIncremental();
        assertThat(job("-exec", "new").rows()).isEqualTo(2);
        database.execute("INSERT INTO t VALUES (4)");

        assertThat(job("--exec", "new").rows()).isOne();
        assertThat(job("--exec", "new").rows()).isZero();

        assertThat(DataFiles.ids(target)).containsExactly(2L, 3L, 4L);
        assertThat(job("--show", "new").succeeds().out()).contains("--table=t", "incremental.last.value = 4\n");
    }

    @Test
    void aLastValueForOneRunWinsOverTheStateOnceAndOnlyIfTheRunSucceeds() {
        createIncremental();
        job("--exec", "new").succeeds();
        Object[] fromTwo = {"job", "--meta-connect", metastore, "--exec", "new", "--", "--last-value", 2};

        Cli.ladle(fromTwo, "--password", "wrong").failsWith(1);
        Cli.ladle(fromTwo, "--dry-run").succeeds();
        assertThat(job("--show", "new").data()).containsEntry("lastValue", "3");

        RunIdentity retried = new RunIdentity("retried", "1");
        Cli.ladleAs(retried, fromTwo).succeeds();
        Cli.ladleAs(retried, fromTwo).succeeds();
        job("--exec", "new").succeeds();
        assertThat(DataFiles.ids(target)).containsExactly(2L, 3L, 3L);
    }

    @Test
    void overridesLastOneRun() {
        database.execute("CREATE SCHEMA s", "CREATE TABLE s.t AS SELECT generate_series(7, 9) AS id");
        job("-Dladle.where=id <> 8", "--create", "all", "--", importing, "--", "--schema", "s")
                .succeeds();

        job("--exec", "all", "--", "--warehouse-dir", scratch, "--", "--schema", "public")
                .succeeds();
        job("--exec", "all").succeeds();

        assertThat(DataFiles.ids(scratch.resolve("t"))).containsExactly(1L, 2L, 3L);
        assertThat(DataFiles.ids(target)).containsExactly(7L, 9L);
    }

    @Test
    void aNameIsTakenUntilItIsDeletedWithItsState() {
        createIncremental();
        job("--create", "../_odd name", "--", "version").succeeds();
        job("--exec", "new").succeeds();

        assertThat(job("--create", "new", "--", importing).failsWith(1)).contains("exists");
        assertThat(job("--list").succeeds().out()).isEqualTo("Available jobs:\n  ../_odd name\n  new\n");
        assertThat(job("--exec", "neww").failsWith(1)).contains("Did you mean new?");

        job("--delete", "new").succeeds();
        createIncremental();
        assertThat(job("--show", "new").data()).containsEntry("lastValue", "1");
    }

    @Test
    void aJobWithAWrongFlagIsNotSaved() {
        assertThat(job("--create", "bad", "--", importing, "--hbase-table", "h").failsWith(2))
                .contains("--hbase-table");
        assertThat(job("--list").out()).doesNotContain("bad");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/d?password=hunter22&user=u    | jdbc:postgresql://h/d?user=u
            jdbc:postgresql://h/d?user=u&password=hunter22    | jdbc:postgresql://h/d?user=u
            jdbc:sqlserver://h;password={hunter22;};user=u    | jdbc:sqlserver://h;user=u
            jdbc:mysql://u:hunter22@h/d                       | jdbc:mysql://h/d
            jdbc:oracle:thin:u/hunter22@h:1521:SID            | jdbc:oracle:thin:@h:1521:SID
            """)
    void aPasswordIsTakenOutOfTheUrl(String typed, String saved) throws IOException {
        job("--create", "j", "--", "list-tables", "--connect", typed).succeeds();

        assertThat(Files.readString(metastore.resolve("j/job.json")))
                .contains("\"--connect=" + saved + "\"", "\"-P\"")
                .doesNotContain("hunter22");
    }

    @Test
    void noPasswordIsSavedAndEachRunCanBringOne() throws IOException {
        Path parameters =
                Files.writeString(scratch.resolve("driver"), "user=" + database.user() + "\nsslpassword=hunter22");
        job(
                        "-Dfs.s3a.secret.key=hunter22",
                        "--create",
                        "j",
                        "--",
                        "list-tables",
                        "--connect",
                        database.url(),
                        "--password",
                        "hunter22",
                        "--connection-param-file",
                        parameters)
                .succeeds();
        Files.delete(parameters);

        assertThat(Files.readString(metastore.resolve("j/job.json"))).doesNotContain("hunter22");
        assertThat(job("--exec", "j").failsWith(2)).contains("--password-file");
        assertThat(job("--exec", "j", "--", "--password", database.password())
                        .succeeds()
                        .out())
                .isEqualTo("t\n");
        assertThat(job("--create", "k", "--", "list-tables", "--connect", "jdbc:x://h?token=hunter22")
                        .failsWith(2))
                .doesNotContain("hunter22");
    }

    @Test
    void theSitesDirectoryStandsInForTheOldUrl() {
        createIncremental();
        Object[] old = {"job", "--meta-connect", "jdbc:hsqldb:hsql://localhost:16000/sqoop", "--list"};

        assertThat(Cli.ladle(old).failsWith(2)).contains("--meta-connect", "ladle.meta-connect");
        assertThat(Cli.ladle(old, "-Dladle.meta-connect=" + metastore)
                        .succeeds()
                        .out())
                .contains("new");
    }

    @Test
    void versionOneStillOpensAndALaterOneIsRefused() throws IOException {
        Path file = Files.createDirectories(metastore.resolve("old")).resolve("job.json");
        String json = """
                {"version": %d, "tool": "list-tables", "flags": ["--connect=%s", "--username=%s", "-P"],
                 "connectorArguments": ["--schema", "public"]}""";

        Files.writeString(file, json.formatted(1, database.url(), database.user()));
        assertThat(job("--exec", "old", "--", "--password", database.password())
                        .succeeds()
                        .out())
                .isEqualTo("t\n");

        Files.writeString(file, json.formatted(2, database.url(), database.user()));
        assertThat(job("--exec", "old").failsWith(1)).contains("version 2");
    }
}
