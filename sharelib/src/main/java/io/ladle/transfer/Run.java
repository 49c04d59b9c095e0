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
        Consumer<String> notes) {

    public void note(String remark) {
        notes.accept(remark);
    }
}
