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
 * @param identity unless {@code --run-id} says otherwise
 * @param conventions unless {@code --conventions} says otherwise
 */
public record Invocation(
        Configuration conf, PrintStream out, PrintStream err, RunIdentity identity, Conventions conventions) {}
