package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.sandbox.Workflow;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(MiniOozie.class)
class SandboxTest {
    private static final String SORT = """
            <workflow-app xmlns="uri:oozie:workflow:1.0" name="sort">
              <start to="sort"/>
              <action name="sort">
                <map-reduce>
                  <configuration>
                    <property><name>mapred.input.dir</name><value>sort/in</value></property>
                    <property><name>mapred.output.dir</name><value>sort/out</value></property>
                    <property><name>mapreduce.job.maps</name><value>1</value></property>
                    <property>
                      <name>mapred.input.format.class</name>
                      <value>org.apache.hadoop.mapred.KeyValueTextInputFormat</value>
                    </property>
                    <property><name>mapred.output.key.class</name><value>org.apache.hadoop.io.Text</value></property>
                    <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx300m</value></property>
                  </configuration>
                </map-reduce>
                <ok to="end"/><error to="fail"/>
              </action>
              <kill name="fail"><message>failed</message></kill>
              <end name="end"/>
            </workflow-app>
            """;

    @Test
    @EnabledOnOs(OS.LINUX)
    void everyProcessListensOnLoopbackAloneWhileAJobWithAShuffleRuns(Cluster cluster) throws Exception {
        cluster.hdfs().write("sort/in/words", "pear\t2\napple\t1\n");
        Workflow job = cluster.runWorkflow(SORT, Map.of());

        ProcessHandle server = cluster.sandbox().process();
        List<InetAddress> all = new ArrayList<>();
        List<Integer> socketsOfTheMaster = new ArrayList<>();
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    all.addAll(Listeners.of(server));
                    for (ProcessHandle container : server.descendants().toList()) {
                        List<InetAddress> addresses = Listeners.of(container);
                        all.addAll(addresses);
                        if (container.info().commandLine().orElse("").contains("MRAppMaster")) {
                            socketsOfTheMaster.add(addresses.size());
                        }
                    }
                    return job.info().getEndTime() != null;
                });

        job.awaitSuccess();
        assertThat(cluster.hdfs().lines("sort/out")).containsExactly("apple\t1", "pear\t2");
        assertThat(socketsOfTheMaster).as("for clients, the web and tasks").contains(3);
        assertThat(all).allMatch(InetAddress::isLoopbackAddress);
    }

    @Test
    void containersHaveNeitherLadleNorOozieOnTheirOwnClassPath(Cluster cluster) {
        assertThat(cluster.sandbox().directory().resolve("hadoop").toFile().list())
                .anyMatch(jar -> jar.contains("hadoop-common"))
                .noneMatch(jar -> jar.matches(".*(ladle|oozie|postgresql|h2database).*"));
    }

    @Test
    void theCommandStartsUsesAndRemovesASandbox(@TempDir Path directory) throws Exception {
        // A checkout of its own, so that a sandbox which the developer has running is left alone.
        String ladle = Checkouts.linkedCopy(directory.resolve("a checkout")).toString();
        assertThat(Command.run(ladle, Map.of(), "sandbox", "status").exitCode()).isEqualTo(1);

        Path scratch;
        try {
            String started = Command.run(ladle, Map.of(), "sandbox", "start").succeeded();
            assertThat(started)
                    .containsPattern("(?m)^nameNode=hdfs://localhost:\\d+$")
                    .containsPattern("(?m)^resourceManager=localhost:\\d+$")
                    .containsPattern("(?m)^oozieUrl=http://localhost:\\d+/oozie$");
            assertThat(Command.run(ladle, Map.of(), "sandbox", "start").succeeded())
                    .isEqualTo(started);
            scratch = directory.resolve("a checkout/.sandbox").toRealPath();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(scratch)))
                    .isEqualTo("rwx------");

            assertThat(Command.run(ladle, Map.of(), "sandbox", "oozie", "admin", "-shareliblist", "ladle")
                            .succeeded())
                    .contains("ladle.jar");
            Path note = Files.writeString(directory.resolve("note"), "hello");
            Command.run(ladle, Map.of(), "sandbox", "hdfs", "-put", note.toString(), "/note")
                    .succeeded();
            assertThat(Command.run(ladle, Map.of(), "sandbox", "hdfs", "-cat", "/note")
                            .succeeded())
                    .isEqualTo("hello");
        } finally {
            Command.run(ladle, Map.of(), "sandbox", "stop").succeeded();
        }
        assertThat(scratch).doesNotExist();
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(process -> process.info().commandLine().orElse("").contains(scratch.toString()));
    }
}
