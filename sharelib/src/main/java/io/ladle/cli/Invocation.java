package io.ladle.cli;

import io.ladle.format.Conventions;
import io.ladle.store.RunIdentity;
import java.io.PrintStream;
import org.apache.hadoop.conf.Configuration;

/**
 * The surroundings of one call of Ladle: a shell, an Oozie launcher or a test.
 *
 * @param conf Hadoop's settings; {@code ladle.FLAG} there is a default for that flag
 * @param out takes results
 * @param err takes progress, remarks and errors
 * @param identity unless {@code --run-id} says otherwise. A caller that gives the same one again has ended the
 *     jobs of the earlier call.
 * @param conventions unless {@code --conventions} says otherwise
 *
 */
public record Invocation(
        Configuration conf,
        PrintStream out,
        PrintStream err,
        RunIdentity identity,
        Conventions conventions,
        Caller caller) {
    public enum Caller {
        COMMAND,
        /** Nobody watches it, and it cannot be run again to look, so it always logs its steps. */
        LADLE_ACTION,
        /** The same, and its workflow may ask for the counters of a MapReduce job. */
        SQOOP_ACTION
    }

    public Invocation(
            Configuration conf, PrintStream out, PrintStream err, RunIdentity identity, Conventions conventions) {
        this(conf, out, err, identity, conventions, Caller.COMMAND);
    }
}
