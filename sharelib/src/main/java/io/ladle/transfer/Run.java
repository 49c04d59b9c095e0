package io.ladle.transfer;

import io.ladle.store.RunIdentity;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/**
 * The setting of one transfer: all that it needs beside its request.
 *
 * @param notes takes one-line remarks for the user, as they come up
 */
public record Run(
        Configuration conf,
        RunIdentity identity,
        Execution execution,
        Progress progress,
        Cancellation cancellation,
        ChildJobs jobs,
        Consumer<String> notes) {

    public Run with(Execution other) {
        return new Run(conf, identity, other, progress, cancellation, jobs, notes);
    }

    public Run with(Progress other) {
        return new Run(conf, identity, execution, other, cancellation, jobs, notes);
    }

    public void note(String remark) {
        notes.accept(remark);
    }
}
