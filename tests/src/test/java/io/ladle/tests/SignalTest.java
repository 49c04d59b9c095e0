package io.ladle.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.testing.Cli;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Ctrl-C and SIGTERM reach {@code bin/ladle} while its rows are held half way. */
@ExtendWith(MiniOozie.class)
class SignalTest {
    /** A process inherits an ignored SIGINT, as a build in the background has, and neither Java nor a shell undoes that. */
    private static final List<String> AS_IN_A_TERMINAL = List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV");

    private static final ConditionFactory SOON = await().atMost(Duration.ofMinutes(3));

    enum Signal {
        INT(130),
        TERM(143);

        private final int exitCode;

        Signal(int exitCode) {
            this.exitCode = exitCode;
        }
    }

    private final Cluster cluster;
    private final Scene scene;

    SignalTest(Cluster cluster) throws IOException {
        this.cluster = cluster;
        scene = new Scene(cluster);
    }

    @ParameterizedTest
    @EnumSource
    void anImportLeavesNoDirectory(Signal signal) throws Exception {
        interruptImport(signal, "local");
    }

    @ParameterizedTest
    @CsvSource({"INT, staged", "TERM, stream"})
    void anExportLeavesTheTargetAsItWasAndNoStagingTable(Signal signal, String route) throws Exception {
        Transfer.REPLACE.prepare(scene, cluster.hdfs());
        List<String> before = Transfer.REPLACE.result(scene, cluster.hdfs());

        interrupt(signal, "export --table target --replace --route " + route, "--export-dir", scene.directory + "/in");

        assertThat(Transfer.REPLACE.result(scene, cluster.hdfs())).isEqualTo(before);
        assertThat(scene.stagingTables()).isEmpty();
    }

    @Test
    void aJobOnYarnIsKilled() throws Exception {
        List<String> before = Yarn.jobDirectories(cluster);

        interruptImport(Signal.INT, "yarn");

        SOON.untilAsserted(() -> assertThat(Yarn.jobsNamed(scene.name, cluster))
                .extracting(ApplicationReport::getFinalApplicationStatus)
                .containsExactly(FinalApplicationStatus.KILLED));
        SOON.untilAsserted(() -> assertThat(Yarn.jobDirectories(cluster)).isSubsetOf(before));
    }

    private void interruptImport(Signal signal, String place) throws Exception {
        Transfer.IMPORT.prepare(scene, cluster.hdfs());

        interrupt(signal, "import --table source --run-on " + place, "--target-dir", scene.directory + "/out");

        assertThat(cluster.hdfs().list(scene.directory)).containsExactly("password");
    }

    /** Returns once the command has ended by the signal, and its connections have closed. */
    private void interrupt(Signal signal, String command, String... more) throws Exception {
        try (Tripwire tripwire = new Tripwire(scene.database, 100_000)) {
            Tripwire.Trap trap = tripwire.set(Tripwire.Moment.FLOWING);
            ProcessBuilder builder = new ProcessBuilder(Cli.words(
                            AS_IN_A_TERMINAL,
                            Checkout.find().command(),
                            command.split(" ", -1),
                            more,
                            List.of("-m", Tripwire.TASKS, "--mapreduce-job-name", scene.name),
                            List.of("--connect", tripwire.url(), "--username", scene.database.user()),
                            List.of("--password-file", scene.directory + "/password")))
                    .redirectErrorStream(true);
            builder.environment()
                    .put("HADOOP_CONF_DIR", cluster.sandbox().hadoopConfDir().toString());
            Process ladle = builder.start();
            try {
                SOON.until(() -> trap.holding() > 0 || !ladle.isAlive());
                if (ladle.isAlive()) {
                    Command.signal(signal.name(), ladle.pid());
                }
                SOON.until(() -> !ladle.isAlive());
                String output = new String(ladle.getInputStream().readAllBytes(), UTF_8);
                assertThat(ladle.exitValue()).as(output).isEqualTo(signal.exitCode);
                assertThat(output).doesNotContain("Gave up", "Exception");
                SOON.until(() -> scene.database.count(Scene.SESSIONS) == 0);
            } finally {
                ladle.destroyForcibly();
            }
        }
    }
}
