package io.ladle.sandbox;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.oozie.client.CoordinatorAction;
import org.apache.oozie.client.CoordinatorAction.Status;
import org.apache.oozie.client.CoordinatorJob;
import org.apache.oozie.client.OozieClientException;

/** A coordinator job on a sandbox. Its actions are numbered from 1. */
public final class Coordinator {
    private static final Set<Status> ENDED = EnumSet.of(
            Status.SUCCEEDED, Status.KILLED, Status.FAILED, Status.TIMEDOUT, Status.SKIPPED, Status.SUSPENDED);

    private final Cluster cluster;
    private final String id;

    Coordinator(Cluster cluster, String id) {
        this.cluster = cluster;
        this.id = id;
    }

    public String id() {
        return id;
    }

    public CoordinatorJob info() throws OozieClientException {
        return cluster.client().getCoordJobInfo(id);
    }

    /** Waits until an action has ended, and returns its workflow. */
    public Workflow await(int number) throws OozieClientException {
        Poll.until("action " + number + " of coordinator " + id, Cluster.JOB_LIMIT, () -> hasEnded(number));
        CoordinatorAction action = info().getActions().get(number - 1);
        if (action.getExternalId() == null) {
            throw new AssertionError(action.getId() + " is " + action.getStatus() + ": " + action.getErrorMessage());
        }
        return new Workflow(cluster, action.getExternalId());
    }

    private boolean hasEnded(int number) throws OozieClientException {
        CoordinatorJob job = info();
        if (job.getActions().size() >= number) {
            return ENDED.contains(job.getActions().get(number - 1).getStatus());
        }
        if (!Set.of("PREP", "RUNNING", "RUNNINGWITHERROR")
                .contains(job.getStatus().name())) {
            throw new AssertionError(id + " is " + job.getStatus() + " with no action " + number + "\n"
                    + cluster.client().getJobLog(id));
        }
        return false;
    }

    /** Waits for the first actions, and returns their workflows. Throws an {@link AssertionError} if one fails. */
    public List<Workflow> awaitSuccess(int actions) throws OozieClientException {
        List<Workflow> workflows = new ArrayList<>();
        for (int number = 1; number <= actions; number++) {
            workflows.add(await(number).awaitSuccess());
        }
        return workflows;
    }

    /** Runs an action again, as {@code oozie job -rerun ID -action NUMBER} does. */
    public void rerun(int number) throws OozieClientException {
        cluster.client().reRunCoord(id, "action", Integer.toString(number), false, false);
    }

    public void kill() throws OozieClientException {
        cluster.client().kill(id);
    }
}
