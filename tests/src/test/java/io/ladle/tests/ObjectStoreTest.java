package io.ladle.tests;

import static io.ladle.tests.Scene.CONNECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.sandbox.Workflow;
import io.ladle.testing.Cli;
import io.ladle.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.util.VersionInfo;
import org.apache.oozie.client.OozieClientException;
import org.apache.oozie.client.WorkflowJob;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The packaged product with S3 as its target, its input, its state and its default file system. */
@ExtendWith(MiniOozie.class)
class ObjectStoreTest {
    private static final int ROWS = 20_000;

    /** Manifests, journals, states and the results of tasks, which do not grow with the rows. */
    private static final int BOOKKEEPING_BYTES = 100_000;

    private static final int MANIFEST_BYTES = 10_000;

    private final S3Server s3 = S3Server.shared();
    private final long uploadedBefore = s3.bytesUploaded();
    private final long copiedBefore = s3.bytesCopied();
    private final Cluster cluster;
    private final Scene scene;
    private final StoreSite site;

    ObjectStoreTest(Cluster cluster, @TempDir Path conf) throws IOException {
        this.cluster = cluster;
        scene = new Scene(cluster);
        site = new StoreSite(conf);
        scene.database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, body text)",
                "INSERT INTO t SELECT n, repeat(md5(n::text), 30) FROM generate_series(1, " + ROWS + ") n",
                "CREATE TABLE copy (LIKE t)");
    }

    @BeforeAll
    static void needsTheHadoopOfTheConnector() {
        assumeThat(VersionInfo.getVersion()).as("the sandbox's Hadoop").startsWith("3.3.");
    }

    @AfterEach
    void revive() {
        s3.revive();
    }

    @Test
    void theCommandRunsASavedJobInChunksAndExportsThem(@TempDir Path local) throws Exception {
        Path password = Files.writeString(local.resolve("password"), scene.database.password());
        List<Object> connection = List.of(
                List.of("--connect", scene.database.url(), "--username", scene.database.user()),
                List.of("--password-file", password.toUri()));
        assertThat(site.ladle("doctor").succeeded()).contains("can write to " + site.bucket + "/user/");
        site.ladle("job", "--create", "t", "--", "import", connection, "--table", "t", "--chunk-size", ROWS / 2)
                .succeeded();

        site.ladle("job", "--exec", "t").succeeded();
        site.ladle("job", "--exec", "t").succeeded();
        site.ladle("export", connection, "--table", "copy", "--export-dir", "t").succeeded();

        assertEachByteWentOnceAndCameBack();
    }

    @Test
    void theCommandGivesItsMapTasksTheConnectorAndKeepsTheKeyOutOfTheHistory() throws Exception {
        Map<String, String> onCluster =
                Map.of("HADOOP_CONF_DIR", cluster.sandbox().hadoopConfDir().toString());
        String target = site.bucket + "/data/t";
        List<Object> importing = List.of("import", s3.settings(), scene.database.flags(), "--table", "t");

        String output = site.ladleWith(onCluster, importing, "--target-dir", target, "--run-on", "yarn", "-m", 2)
                .succeeded();
        site.ladle("export", scene.database.flags(), "--table", "copy", "--export-dir", target)
                .succeeded();

        assertEachByteWentOnceAndCameBack();
        String job = output.replaceFirst("(?s).*Running as (job_\\w+).*", "$1");
        assertThat(Yarn.configurationOf(job, cluster))
                .contains("fs.s3a.secret.key")
                .doesNotContain(S3Server.SECRET_KEY);
    }

    @Test
    void aConnectorOfAnotherHadoopIsNamedAndRunsOnThatHadoop(@TempDir Path other) throws Exception {
        Path connector = Files.createFile(other.resolve("hadoop-aws-9.9.9.jar"));
        List<Object> importing = List.of("import", scene.database.flags(), "--table", "t");
        String classpath = Checkout.find().hadoopJars() + "/*:" + StoreSite.CONNECTOR + "/*";

        assertThat(site.ladleWith(Map.of("HADOOP_HOME", other.toString()), importing)
                        .failed())
                .contains(connector + " needs the Hadoop that it came with", "LADLE_HADOOP_CLASSPATH");
        assertThat(site.ladleWith(
                                Map.of("HADOOP_HOME", other.toString(), "LADLE_HADOOP_CLASSPATH", classpath), importing)
                        .succeeded())
                .contains(site.bucket);
    }

    @Test
    void anActionInItsLauncherPreparesIsRetriedAfterThrottlingAndExports() throws Exception {
        String target = site.bucket + "/data/t";
        List<String> settings = Cli.words(s3.settings(), "-Dfs.defaultFS=" + site.bucket);
        site.ladle("import", scene.database.flags(), "--table", "t", "--where", "id = 1", "--target-dir", target)
                .succeeded();
        String importing = """
                <prepare><delete path="%s"/></prepare>
                <import>%s<table>t</table><target-dir>/data/t</target-dir><run-on>local</run-on></import>%s
                """.formatted(target, CONNECT, arguments(settings));
        s3.refuseAfter(0, Integer.MAX_VALUE, 503, "SlowDown");

        Workflow workflow = run(Scene.node("ladle", importing, "export") + export("/data/t", "local", settings));
        await().atMost(Duration.ofMinutes(3)).until(() -> hasFailedOnce(workflow));
        boolean wasThrottled = s3.revive();
        workflow.awaitSuccess();

        assertThat(wasThrottled).isTrue();
        assertEachByteWentOnceAndCameBack();
    }

    /** Hadoop stages a job on the default file system. That stays HDFS, since the node manager has no connector. */
    @Test
    void anActionImportsChunksAndExportsThemInMapTasks() throws Exception {
        String target = site.bucket + "/data/t";
        String chunk = """
                <import>%s<table>t</table><chunk-size>%d</chunk-size><state>%s/state/t</state>
                  <target-dir>%s</target-dir><run-on>%%s</run-on></import>%s
                """.formatted(CONNECT, ROWS / 2, site.bucket, target, arguments(s3.settings()));

        Workflow workflow = run(Scene.node("ladle", chunk.formatted("yarn"), "second")
                        + Scene.node("second", chunk.formatted("local"), "export")
                        + export(target, "yarn", s3.settings()))
                .awaitSuccess();

        assertThat(workflow.data("ladle")).containsKey("hadoopJobs").containsEntry("hasMore", "true");
        assertThat(workflow.data("export")).containsKey("hadoopJobs");
        assertEachByteWentOnceAndCameBack();
    }

    private static boolean hasFailedOnce(Workflow workflow) throws OozieClientException {
        WorkflowJob job = workflow.info();
        return job.getEndTime() != null || job.getActions().stream().anyMatch(node -> node.getUserRetryCount() > 0);
    }

    private void assertEachByteWentOnceAndCameBack() {
        long text = Long.parseLong(scene.database
                .rows("SELECT sum(length(id || ',' || body) + 1) FROM t")
                .get(0));

        assertThat(scene.difference("t", "copy")).isZero();
        assertThat(s3.bytesUploaded() - uploadedBefore).isBetween(text, text + BOOKKEEPING_BYTES);
        assertThat(s3.bytesCopied() - copiedBefore).as("manifests alone").isLessThan(MANIFEST_BYTES);
        assertThat(s3.openUploads(site.bucket)).isZero();
    }

    private Workflow run(String nodes) throws Exception {
        scene.properties.put("oozie.libpath", cluster.hdfs().upload(StoreSite.CONNECTOR, scene.directory + "/lib"));
        return scene.run(nodes);
    }

    private String export(String directory, String runOn, List<String> settings) {
        return Scene.node("export", """
                <export>%s<table>copy</table><export-dir>%s</export-dir><run-on>%s</run-on></export>%s
                """.formatted(CONNECT, directory, runOn, arguments(settings)), "end");
    }

    private static String arguments(List<String> settings) {
        return settings.stream().map(setting -> "<arg>" + setting + "</arg>").collect(Collectors.joining());
    }
}
