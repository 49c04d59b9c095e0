package io.ladle.tests;

import static io.ladle.tests.Scene.CONNECT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.MiniOozie;
import io.ladle.sandbox.Workflow;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.oozie.client.WorkflowJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(MiniOozie.class)
class RoundTripTest {
    @Test
    void aMillionRowsGoToHdfsAndBackAsMapReduceJobs(Cluster cluster) throws Exception {
        Scene scene = new Scene(cluster);
        scene.database.execute("""
                CREATE TABLE source AS
                SELECT n::bigint AS id, n * 1.37 AS amount, n / 7.0::float8 AS ratio, n % 3 = 0 AS flag,
                       DATE '2000-01-01' + n % 9000 AS day,
                       TIMESTAMPTZ '2024-03-09 00:00Z' + n * INTERVAL '1.000001 second' AS moment,
                       (ARRAY['plain', 'x,y', E'two\\nlines', '', 'null', '"quoted"', '\\N', 'Zoë', NULL])[n % 9 + 1] AS note,
                       int4send(n) AS bytes
                FROM generate_series(1, 1000000) n""", "CREATE TABLE copy (LIKE source)", "ANALYZE source");
        String onYarn = CONNECT + "<run-on>yarn</run-on><num-mappers>2</num-mappers>";

        Workflow job = scene.run(Scene.node(
                                "ladle",
                                "<import>" + onYarn
                                        + "<table>source</table><target-dir>${dir}/out</target-dir></import>",
                                "back")
                        + Scene.node(
                                "back",
                                "<export>" + onYarn
                                        + "<table>copy</table><export-dir>${wf:actionData('ladle')['output']}</export-dir></export>",
                                "end"))
                .awaitSuccess();

        assertThat(job.data("ladle")).containsEntry("rows", "1000000");
        assertThat(job.data("back")).containsEntry("rows", "1000000");
        assertThat(Yarn.jobsOf(job, cluster))
                .extracting(ApplicationReport::getFinalApplicationStatus)
                .containsExactly(FinalApplicationStatus.SUCCEEDED, FinalApplicationStatus.SUCCEEDED);
        assertThat(scene.difference("source", "copy")).isZero();
    }

    @Test
    void aRerunOfAnInsertIsNeitherSkippedNorDoubled(Cluster cluster) throws Exception {
        Scene scene = new Scene(cluster);
        scene.database.execute("CREATE TABLE t (id int)");
        cluster.hdfs().write(scene.directory + "/in/part-m-00000", "1\n2\n");
        Workflow job = scene.runAction(
                        "<export>" + CONNECT + "<table>t</table><export-dir>${dir}/in</export-dir></export>")
                .awaitSuccess();

        assertThat(job.rerun(Map.of()).await()).isEqualTo(WorkflowJob.Status.KILLED);
        assertThat(job.node("ladle").getErrorMessage()).contains("--on-rerun");
        assertThat(scene.database.count("t")).isEqualTo(2);
    }
}
