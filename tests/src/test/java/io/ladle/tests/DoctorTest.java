package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link SecureSiteTest} has the checks of a cluster and of Oozie. */
class DoctorTest {
    @TempDir
    static Path directory;

    private static Archive archive;

    @BeforeAll
    static void unpack() throws IOException {
        archive = Archive.unpackInto(directory);
    }

    @Test
    void theGrantsThatItPrintsMendWhatItFound() throws Exception {
        TestDatabase owner = TestDatabase.postgres();
        owner.as(PostgresServer.SUPERUSER).execute("CREATE ROLE patient LOGIN PASSWORD '" + owner.password() + "'");
        owner.execute(
                "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
                "CREATE TABLE source (id bigserial PRIMARY KEY)",
                "CREATE TABLE target (id int GENERATED ALWAYS AS IDENTITY, note json NOT NULL)",
                "CREATE TABLE ladle_receipts (entry_key text PRIMARY KEY, revision bigint, document text)");
        List<Object> doctor =
                List.of("doctor", owner.as("patient").flags(), "--table", "source", "--export-table", "target");

        String before = archive.ladle(doctor).failed();
        assertThat(before).contains("To mend: read, insert, receipts.").containsPattern("note +staging");
        owner.execute(Pattern.compile("GRANT .*")
                .matcher(before)
                .results()
                .map(grant -> grant.group())
                .toArray(String[]::new));

        assertThat(archive.ladle(doctor).succeeded())
                .containsPattern("ok +read")
                .containsPattern("ok +insert")
                .containsPattern("ok +receipts");
    }

    @Test
    void itAcceptsASequenceWithACacheAndLeavesNoTableBehind() throws Exception {
        TestDatabase database = TestDatabase.postgres();
        database.execute("CREATE TABLE t (id bigserial PRIMARY KEY, note text)", "ALTER SEQUENCE t_id_seq CACHE 20");

        assertThat(archive.ladle(
                                "doctor",
                                database.flags(),
                                "--table",
                                "t",
                                "--check-column",
                                "id",
                                "--export-table",
                                "t")
                        .succeeded())
                .containsPattern("ok +staging");
        assertThat(database.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .containsExactly("t");
        assertThat(database.count("t")).isZero();
    }

    @Test
    void itFindsATargetThatCannotRollBack() throws Exception {
        TestDatabase database = MariaDbServer.shared().newDatabase();
        database.execute("CREATE TABLE t (id int) ENGINE = MyISAM");

        assertThat(archive.ladle("doctor", database.flags(), "--export-table", "t")
                        .failed())
                .contains("To mend: insert.", "MyISAM");
    }

    @Test
    void itReportsAllOfTwoDriversAWrongUrlAndAWrongPassword(@TempDir Path other) throws Exception {
        Archive crowded = Archive.unpackInto(other);
        Files.createFile(crowded.sharelib().resolve("postgresql-9.4.jar"));
        TestDatabase database = TestDatabase.postgres();
        HttpServer notOozie = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        notOozie.start();
        try {
            assertThat(crowded.ladle(
                                    "doctor",
                                    "--oozie",
                                    "http://localhost:" + notOozie.getAddress().getPort(),
                                    new TestDatabase(database.url(), database.user(), "marker-secret").flags())
                            .failed())
                    .contains("To mend: drivers, oozie, database.", "postgresql-9.4.jar")
                    .doesNotContain("marker-secret");
        } finally {
            notOozie.stop(0);
        }
    }
}
