package io.ladle.transfer;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The MapReduce jobs that one call of Ladle starts. Tables that run side by side add to it from their threads. */
public final class ChildJobs {
    private final String owner;
    private final List<String> ids = new CopyOnWriteArrayList<>();

    /** @param owner names the work across attempts; the jobs of the earlier ones must have ended */
    public ChildJobs(String owner) {
        this.owner = owner;
    }

    public String owner() {
        return owner;
    }

    public void add(String id) {
        ids.add(id);
    }

    /** In the order of their submission. */
    public List<String> ids() {
        return List.copyOf(ids);
    }
}
