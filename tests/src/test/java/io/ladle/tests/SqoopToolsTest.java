package io.ladle.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import io.ladle.testing.DataFiles;
import io.ladle.testing.TestDatabase;
import io.ladle.tests.peer.SqoopPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command in the place of real Sqoop. */
class SqoopToolsTest {
    private final TestDatabase database = TestDatabase.postgres();

    @TempDir
    Path scratch;

    private String connect;

    @BeforeEach
    void createTable() throws IOException {
        database.execute(
                "CREATE SCHEMA s",
                "CREATE TABLE s.t (id int PRIMARY KEY, name text, price numeric(8,2))",
                "INSERT INTO s.t VALUES (1, 'é', 1.5), (2, NULL, NULL)");
        Path password = Files.writeString(scratch.resolve("password"), database.password());
        connect = "--connect " + database.url() + " --username " + database.user() + " --password-file "
                + password.toUri();
    }

    private static List<String> words(String line, String... more) {
        List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
        words.addAll(List.of(more));
        return words;
    }

    /** What real Sqoop printed, without its log. */
    private String sqoop(String tool, List<String> flags) throws IOException {
        Path log = scratch.resolve("sqoop.log");
        Process process = new SqoopPeer(scratch)
                .process(tool, flags)
                .redirectError(log.toFile())
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as(output + Files.readString(log))
                .isZero();
        return output.replaceAll("(?m)^(WARN|INFO) .*\\n", "");
    }

    private static Command ladle(List<String> words) throws IOException {
        return Command.ladle(words.toArray(String[]::new));
    }

    @Test
    void evalPrintsWhatSqoopPrints() throws IOException {
        String query = "SELECT *, now() < now() AS no FROM s.t ORDER BY id";

        assertThat(ladle(words("eval " + connect, "-e", query)).succeeded())
                .isEqualTo(sqoop("eval", words(connect, "-e", query)));
    }

    @Test
    void underSqoopsNamesItKeepsSqoopsConventions() throws IOException {
        for (String name : List.of("sqoop", "sqoop-import")) {
            Path link = Files.createSymbolicLink(
                    scratch.resolve(name), Checkout.find().command());
            Path target = scratch.resolve("by-" + name);
            String line = (name.equals("sqoop") ? "import " : "") + connect + " --table s.t --target-dir " + target;

            Command.run(link.toString(), Map.of(), line.split(" ", -1)).succeeded();

            assertThat(DataFiles.names(target)).containsExactly("_SUCCESS", "part-m-00000");
        }
    }

    @Test
    void aJobThatSqoopHasRunGoesOnUnderLadle() throws IOException {
        String url = "jdbc:hsqldb:file:" + scratch.resolve("metastore.db") + ";hsqldb.write_delay=false;shutdown=true";
        String old = "--meta-connect " + url;
        Path target = scratch.resolve("out");
        sqoop(
                "job",
                words(old + " --create new -- import " + connect + " --table t --target-dir " + target
                        + " --bindir " + scratch
                        + " --fields-terminated-by \\t --null-string \\\\N --null-non-string NIL"
                        + " --columns id,name,price --incremental append --check-column id -m 1 -- --schema s"));
        sqoop(
                "job",
                words("-Dsqoop.metastore.client.record.password=true " + old
                        + " --create stored -- list-tables --connect " + database.url()
                        + " --username u --password hunter22"));
        sqoop("job", words(old + " --create files -- import " + connect + " --table t --as-sequencefile"));
        sqoop("job", words(old + " --exec new -- --bindir " + scratch));
        database.execute("INSERT INTO s.t VALUES (3, NULL, NULL), (4, 'a,b', 2)");

        Path jobs = scratch.resolve("jobs");
        Path driver = Checkout.find().root().resolve("tests/target/sqoop/hsqldb-1.8.0.10.jar");
        Command copy =
                ladle(words("metastore -libjars " + driver + " --meta-connect " + jobs + " --copy --connect " + url));
        assertThat(copy.exitCode()).as(copy.output()).isOne();
        assertThat(copy.output()).contains("Copied new.", "Copied stored.", "files: --as-sequencefile");
        assertThat(String.join("", DataFiles.lines(jobs))).doesNotContain("hunter22");

        ladle(words("job -Dladle.meta-connect=" + jobs + " " + old + " --exec new"))
                .succeeded();
        assertThat(DataFiles.lines(target)).containsExactly("1\té\t1.50", "2\t\\N\tNIL", "3\t\\N\tNIL", "4\ta,b\t2.00");
        assertThat(ladle(words("metastore --meta-connect " + jobs)).succeeded()).contains("2 jobs", "last value 4");
    }
}
