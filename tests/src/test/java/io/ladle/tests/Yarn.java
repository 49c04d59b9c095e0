package io.ladle.tests;

import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.Workflow;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.oozie.client.OozieClientException;

final class Yarn {
    private Yarn() {}

    /** The MapReduce jobs that began after a workflow was made, oldest first. Tests run one at a time. */
    static List<ApplicationReport> jobsOf(Workflow workflow, Cluster cluster)
            throws IOException, YarnException, OozieClientException {
        long created = workflow.info().getCreatedTime().getTime();
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(cluster.sandbox().configuration());
            yarn.start();
            return yarn.getApplications().stream()
                    .filter(job -> job.getApplicationType().equals("MAPREDUCE") && job.getStartTime() >= created)
                    .sorted(Comparator.comparing(ApplicationReport::getApplicationId))
                    .toList();
        }
    }
}
