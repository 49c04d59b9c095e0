package io.ladle.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.sandbox.Workflow;
import io.ladle.testing.Cli;
import io.ladle.testing.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Gives a password in each possible way, and looks for it in all that successes and failures leave behind. */
@ExtendWith(MiniOozie.class)
class SecretsTest {
    private static final String MARKER = "marker-7f3a9c-password";
    private static final String FAILING = "1 / (id - 5) < 9";

    private final Cluster cluster;
    private final Scene scene;
    private final List<String> printed = new ArrayList<>();

    SecretsTest(Cluster cluster) throws IOException {
        this.cluster = cluster;
        scene = new Scene(cluster);
        scene.database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t SELECT generate_series(1, 9)");
        scene.database
                .as(PostgresServer.SUPERUSER)
                .execute("CREATE ROLE marked LOGIN PASSWORD '" + MARKER + "' IN ROLE " + scene.database.user());
    }

    @Test
    void aPasswordIsInNothingThatLadleWrites(@TempDir Path local) throws Exception {
        Set<String> commandLines = ConcurrentHashMap.newKeySet();
        ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
        watcher.scheduleWithFixedDelay(
                () -> cluster.sandbox()
                        .process()
                        .descendants()
                        .forEach(process -> process.info().commandLine().ifPresent(commandLines::add)),
                0,
                500,
                TimeUnit.MILLISECONDS);
        try {
            assertThat(command(
                            "--connect",
                            scene.database.url(),
                            "--username",
                            "marked",
                            "--password",
                            MARKER,
                            "--where",
                            FAILING))
                    .isOne();
            assertThat(command("--connect", scene.database.url() + "?user=marked&password=" + MARKER))
                    .isZero();
            Path properties = Files.writeString(local.resolve("properties"), "user=marked\npassword=" + MARKER);
            assertThat(command("--connect", scene.database.url(), "--connection-param-file", properties))
                    .isZero();
            if (OS.LINUX.isCurrentOs()) {
                assertThat(command("--connect", scene.database.url(), "--username", "marked", "-P"))
                        .isZero();
            }
            actions();
        } finally {
            watcher.shutdownNow();
        }

        assertThat(commandLines).anyMatch(line -> line.contains("YarnChild")).noneMatch(line -> line.contains(MARKER));
        assertThat(printed)
                .anyMatch(text -> text.contains("division by zero"))
                .noneMatch(text -> text.contains(MARKER));
        assertThat(logsWithMarker()).isEmpty();
        assertThat(hdfsFilesWithMarker()).containsExactly(scene.directory + "/marked");
    }

    private int command(Object... flags) throws IOException {
        List<String> words = Cli.words(
                "import",
                flags,
                "--table",
                "t",
                "--run-on",
                "yarn",
                "--verbose",
                "--incremental",
                "append",
                "--target-dir",
                scene.directory + "/by-command" + printed.size(),
                "--state",
                scene.directory + "/state" + printed.size());
        String ladle = Checkout.find().command().toString();
        Map<String, String> environment =
                Map.of("HADOOP_CONF_DIR", cluster.sandbox().hadoopConfDir().toString());
        Command command = words.contains("-P")
                ? Command.onTerminal(Cli.words(ladle, words), environment, "Enter password: ", MARKER)
                : Command.run(ladle, environment, words.toArray(String[]::new));
        printed.add(command.output());
        return command.exitCode();
    }

    /** A success with a password file, then a failure with an alias. */
    private void actions() throws Exception {
        String store = scene.directory.replace("hdfs://", "jceks://hdfs@") + "/store.jceks";
        Configuration conf = cluster.sandbox().configuration();
        conf.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store);
        CredentialProvider provider =
                CredentialProviderFactory.getProviders(conf).get(0);
        provider.createCredentialEntry("db", MARKER.toCharArray());
        provider.flush();
        String login = "<connect>${jdbcUrl}</connect><username>marked</username><table>t</table><verbose/>";
        String byFile =
                "<import>%s<password-file>%s</password-file><target-dir>${dir}/out</target-dir><run-on>yarn</run-on></import>"
                        .formatted(login, cluster.hdfs().write(scene.directory + "/marked", MARKER));
        String byAlias = """
                <export>%s<password-alias>db</password-alias><export-dir>${dir}/out</export-dir></export>
                <configuration><property><name>%s</name><value>%s</value></property></configuration>
                """.formatted(login, CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store);

        Workflow workflow = scene.run(Scene.node("ladle", byFile, "again") + Scene.node("again", byAlias, "end"));
        workflow.await();

        assertThat(workflow.data("ladle")).containsEntry("rows", "9");
        assertThat(workflow.node("again").getErrorMessage()).contains("duplicate key");
        workflow.info()
                .getActions()
                .forEach(node -> printed.add(node.getConf() + node.getData() + node.getErrorMessage()));
    }

    private List<Path> logsWithMarker() throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(cluster.sandbox().logs())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(MARKER)) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    /** That takes in job.xml, the history, states and manifests. */
    private List<String> hdfsFilesWithMarker() throws IOException {
        List<String> found = new ArrayList<>();
        RemoteIterator<LocatedFileStatus> files =
                cluster.hdfs().fileSystem().listFiles(new org.apache.hadoop.fs.Path("/"), true);
        while (files.hasNext()) {
            org.apache.hadoop.fs.Path file = files.next().getPath();
            if (!file.getName().endsWith(".jar")) {
                try (InputStream in = cluster.hdfs().fileSystem().open(file)) {
                    if (new String(in.readAllBytes(), ISO_8859_1).contains(MARKER)) {
                        found.add(file.toString());
                    }
                }
            }
        }
        return found;
    }
}
