package io.ladle.transfer;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where and how hard a transfer may run.
 *
 * @param mappers the user's cap on data connections and files
 * @param rowsPerSecond a limit on the whole transfer; 0 for none, as for {@code bytesPerSecond}
 * @param needsCounters whether the caller reads Hadoop's counters, which only a MapReduce job has
 */
public record Execution(
        RunOn runOn,
        @Nullable Integer mappers,
        @Nullable String jobName,
        long rowsPerSecond,
        long bytesPerSecond,
        boolean needsCounters)
        implements Serializable {

    public static final Execution DEFAULT = new Execution(RunOn.AUTO, null, null, 0, 0, false);

    public enum RunOn {
        AUTO,
        LOCAL,
        YARN
    }

    public Execution withoutCounters() {
        return new Execution(runOn, mappers, jobName, rowsPerSecond, bytesPerSecond, false);
    }
}
