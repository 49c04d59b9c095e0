package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.sandbox.Workflow;
import io.ladle.testing.PostgresServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.oozie.client.WorkflowJob.Status;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Strikes an action once while its rows are flowing. Every transfer meets every fault once in each deck of cases;
 * {@code -Dladle.faults=N} deals N of them, and {@code -Dladle.seed=S} shuffles them differently.
 */
@ExtendWith(MiniOozie.class)
class FaultTest {
    private static final int ROWS = 20_000;
    private static final int SECONDS_OF_FLOW = 4;
    private static final String OLD_ROWS = "SELECT g, 'old' FROM generate_series(1, 100) g";
    private static final ConditionFactory SOON =
            await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(200));

    private static PostgresServer server;

    enum Transfer {
        IMPORT("<import>%s<table>source</table><target-dir>${dir}/out</target-dir></import>"),
        CHUNK("<import>%s<table>source</table><target-dir>${dir}/out</target-dir><chunk-size>" + ROWS
                + "</chunk-size><state>${dir}/state</state></import>"),
        APPEND("<import>%s<table>source</table><target-dir>${dir}/out</target-dir><incremental>append</incremental>"
                + "<state>${dir}/state</state></import>"),
        INSERT("<export>%s<table>target</table><export-dir>${dir}/in</export-dir><on-rerun>skip</on-rerun></export>"),
        UPSERT("<export>%s<table>target</table><export-dir>${dir}/in</export-dir><update-key>id</update-key>"
                + "<update-mode>allowinsert</update-mode></export>"),
        REPLACE("<export>%s<table>target</table><export-dir>${dir}/in</export-dir><replace/></export>");

        private final String xml;

        Transfer(String xml) {
            this.xml = xml;
        }

        boolean isImport() {
            return xml.startsWith("<import>");
        }
    }

    private final Cluster cluster;
    private final Scene scene;

    FaultTest(Cluster cluster) throws IOException {
        this.cluster = cluster;
        scene = new Scene(cluster, server.newDatabase());
    }

    @BeforeAll
    static void startAServerThatMayCrash() {
        server = PostgresServer.start();
    }

    @AfterAll
    static void stopIt() {
        server.close();
    }

    static Stream<Arguments> cases() {
        Random random = new Random(Long.getLong("ladle.seed", 1));
        List<Arguments> cases = new ArrayList<>();
        int wanted = Integer.getInteger("ladle.faults", 4);
        while (cases.size() < wanted) {
            List<Arguments> deck = new ArrayList<>();
            for (Transfer transfer : Transfer.values()) {
                for (Fault fault : Fault.values()) {
                    String place = fault.needsYarn() || random.nextInt(3) == 0 ? "yarn" : "local";
                    if (fault != Fault.EXHAUST_QUOTA || transfer.isImport()) {
                        deck.add(Arguments.of(transfer, fault, place, random.nextInt(SECONDS_OF_FLOW * 500)));
                    }
                }
            }
            Collections.shuffle(deck, random);
            cases.addAll(deck);
        }
        return cases.stream().limit(wanted);
    }

    @ParameterizedTest(name = "{0}, {1}, {2}, after {3} ms")
    @MethodSource("cases")
    void nothingPartialShowsAndARerunEndsWithEveryRowOnce(Transfer transfer, Fault fault, String place, int delayMillis)
            throws Exception {
        prepare(transfer);
        List<String> before = result(transfer);
        Workflow workflow = scene.runAction(transfer.xml.formatted(
                Scene.CONNECT + "<run-on>" + place + "</run-on><num-mappers>2</num-mappers><max-rows-per-second>"
                        + ROWS / SECONDS_OF_FLOW + "</max-rows-per-second>"));
        Fault.Target target = new Fault.Target(cluster, server, scene, workflow);
        SOON.until(() -> scene.database.count(Fault.SESSIONS + " AND query LIKE 'COPY%'") > 0);
        await().pollDelay(Duration.ofMillis(delayMillis)).until(() -> true);

        fault.strike(target);

        if (workflow.await() != Status.SUCCEEDED) {
            awaitQuiet(workflow);
            assertThat(result(transfer)).isIn(before, expected());
            fault.mend(target);
            workflow.rerun(Map.of()).awaitSuccess();
        }
        awaitQuiet(workflow);
        assertThat(result(transfer)).isEqualTo(expected());
        assertThat(scene.database.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE 'ladle\\_s%'"))
                .isEmpty();
        assertThat(cluster.hdfs().list(scene.directory)).isSubsetOf("in", "out", "password", "state");
        if (transfer.isImport()) {
            assertThat(cluster.hdfs().list(scene.directory + "/out")).noneMatch(name -> name.startsWith("_ladle_"));
        }
    }

    private void prepare(Transfer transfer) throws IOException {
        scene.database.execute(
                "CREATE TABLE source (id int PRIMARY KEY, name text)", "CREATE TABLE target (id int, name text)");
        if (transfer.isImport()) {
            scene.database.execute("INSERT INTO source SELECT g, 'row ' || g FROM generate_series(1, " + ROWS + ") g");
            return;
        }
        cluster.hdfs()
                .write(
                        scene.directory + "/in/first",
                        String.join("\n", expected().subList(0, ROWS / 2)));
        cluster.hdfs()
                .write(
                        scene.directory + "/in/second",
                        String.join("\n", expected().subList(ROWS / 2, ROWS)));
        if (transfer != Transfer.INSERT) {
            scene.database.execute("INSERT INTO target " + OLD_ROWS);
        }
    }

    private List<String> result(Transfer transfer) throws IOException {
        String out = scene.directory + "/out";
        if (transfer.isImport()) {
            return cluster.hdfs().exists(out)
                    ? cluster.hdfs().lines(out).stream().sorted().toList()
                    : List.of();
        }
        return scene.database.rows("SELECT id || ',' || name FROM target").stream()
                .sorted()
                .toList();
    }

    private static List<String> expected() {
        return IntStream.rangeClosed(1, ROWS)
                .mapToObj(id -> id + ",row " + id)
                .sorted()
                .toList();
    }

    private void awaitQuiet(Workflow workflow) {
        SOON.untilAsserted(() -> assertThat(Yarn.jobsOf(workflow, cluster))
                .noneMatch(job -> job.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED));
        SOON.untilAsserted(
                () -> assertThat(scene.database.count(Fault.SESSIONS)).isZero());
    }
}
