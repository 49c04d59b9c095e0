package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.sandbox.Workflow;
import io.ladle.testing.MariaDbServer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(MiniOozie.class)
class MariaDbActionTest {
    private static final String EXPORT = """
            <export>%s
              <export-dir>${dir}/person/%s</export-dir><table>person</table>
              <staging-table>person_stg</staging-table><clear-staging-table/>
              <fields-terminated-by>,</fields-terminated-by><verbose/><run-on>%s</run-on>
            </export>""";

    @Test
    void aHiveFileReachesItsTableThroughAStagingTableOrNotAtAll(Cluster cluster) throws Exception {
        Scene scene = new Scene(cluster, MariaDbServer.shared().newDatabase());
        scene.properties.put(
                "jdbcUrl", MariaDbServer.withMySqlUrl(scene.database).url());
        String texts = IntStream.rangeClosed(1, 14)
                .mapToObj("text%d VARCHAR(50), "::formatted)
                .collect(Collectors.joining());
        scene.database.execute(
                "CREATE TABLE person (id VARCHAR(36) PRIMARY KEY, " + texts + "born DATE, age INT)",
                "CREATE TABLE person_stg LIKE person");
        String people = IntStream.rangeClosed(1, 223)
                .mapToObj(id -> "p" + id + ",Zoë".repeat(14) + ",1970-02-03," + id % 90 + "\n")
                .collect(Collectors.joining());
        cluster.hdfs().write(scene.directory + "/person/part-m-00000", people);
        cluster.hdfs()
                .write(scene.directory + "/person/bad", people.replace("p", "q").replaceFirst("02-03,50", "02-31,50"));

        Workflow workflow =
                scene.run(Scene.node("ladle", EXPORT.formatted(Scene.CONNECT, "part-m-00000", "yarn"), "bad")
                        + Scene.node("bad", EXPORT.formatted(Scene.CONNECT, "bad", "auto"), "end"));
        workflow.await();

        assertThat(workflow.node("ladle").getErrorMessage()).isNull();
        assertThat(workflow.node("bad").getErrorMessage()).contains("line 50", "born", "1970-02-31");
        assertThat(scene.database.count("person")).isEqualTo(223);
        assertThat(scene.database.count("person WHERE id LIKE 'p%' AND text14 = 'Zoë'"))
                .isEqualTo(223);
        assertThat(scene.database.count("person_stg")).isZero();
    }
}
