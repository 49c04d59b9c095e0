package io.ladle.transfer;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where and how hard a transfer may run.
 *
 * @param mappers the user's cap on data connections and files
 * @param rowsPerSecond a limit on the whole transfer; 0 for none, as for {@code bytesPerSecond}
 */
public record Execution(
        RunOn runOn, @Nullable Integer mappers, @Nullable String jobName, long rowsPerSecond, long bytesPerSecond)
        implements Serializable {

    public static final Execution DEFAULT = new Execution(RunOn.AUTO, null, null, 0, 0);

    public enum RunOn {
        AUTO,
        LOCAL,
        YARN
    }
}
