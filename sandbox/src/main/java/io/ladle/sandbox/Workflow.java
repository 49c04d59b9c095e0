package io.ladle.sandbox;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.OozieClientException;
import org.apache.oozie.client.WorkflowAction;
import org.apache.oozie.client.WorkflowJob;
import org.apache.oozie.client.WorkflowJob.Status;

/** A workflow job on a sandbox. Every call asks the server. */
public final class Workflow {
    private static final Set<Status> ENDED =
            EnumSet.of(Status.SUCCEEDED, Status.KILLED, Status.FAILED, Status.SUSPENDED);

    private final Cluster cluster;
    private final String id;

    Workflow(Cluster cluster, String id) {
        this.cluster = cluster;
        this.id = id;
    }

    public String id() {
        return id;
    }

    public WorkflowJob info() throws OozieClientException {
        return cluster.client().getJobInfo(id);
    }

    /** Waits until the job has ended or is suspended, and says how. */
    public Status await() throws OozieClientException {
        Poll.until("workflow " + id, Cluster.JOB_LIMIT, () -> ENDED.contains(info().getStatus()));
        return info().getStatus();
    }

    /** Waits for the job. Unless it succeeds, throws an {@link AssertionError} with the errors of its nodes. */
    public Workflow awaitSuccess() throws OozieClientException {
        Status status = await();
        if (status != Status.SUCCEEDED) {
            throw new AssertionError("Workflow " + id + " is " + status + errors());
        }
        return this;
    }

    String errors() throws OozieClientException {
        StringBuilder errors = new StringBuilder();
        for (WorkflowAction action : info().getActions()) {
            if (action.getErrorCode() != null) {
                errors.append(
                        "\n  %s: %s %s".formatted(action.getName(), action.getErrorCode(), action.getErrorMessage()));
            }
        }
        return errors.toString();
    }

    /** A node that the job has reached, with its status, transition, error code and error message. */
    public WorkflowAction node(String name) throws OozieClientException {
        return cluster.client().getWorkflowActionInfo(id + "@" + name);
    }

    /** What {@code wf:actionData} gives for a node. */
    public Map<String, String> data(String node) throws OozieClientException, IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(Objects.requireNonNullElse(node(node).getData(), "")));
        Map<String, String> data = new TreeMap<>();
        properties.stringPropertyNames().forEach(name -> data.put(name, properties.getProperty(name)));
        return data;
    }

    /** What the server logged about the job. */
    public String log() throws OozieClientException {
        return cluster.client().getJobLog(id);
    }

    /** The output and the log of every attempt of a node's latest launcher. */
    public String launcherLog(String node) throws OozieClientException, IOException {
        Path logs = cluster.sandbox()
                .logs()
                .resolve("containers")
                .resolve(node(node).getExternalId());
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(logs)) {
            for (Path file : files.filter(path -> path.toString().matches(".*/(stdout|stderr|syslog)"))
                    .sorted()
                    .toList()) {
                text.append(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
            }
        }
        return text.toString();
    }

    /** The job that a sub-workflow node started. */
    public Workflow subWorkflow(String node) throws OozieClientException {
        return new Workflow(cluster, node(node).getExternalId());
    }

    public void kill() throws OozieClientException {
        cluster.client().kill(id);
    }

    /** Runs the whole job again, as {@code oozie job -rerun} does, with these properties changed. */
    public Workflow rerun(Map<String, String> changes) throws OozieClientException {
        Properties properties = cluster.client().createConfiguration();
        properties.setProperty(OozieClient.RERUN_FAIL_NODES, "false");
        properties.putAll(changes);
        cluster.client().reRun(id, properties);
        return this;
    }
}
