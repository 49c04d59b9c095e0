package io.ladle.cli.flags;

import io.ladle.cli.Call;
import io.ladle.cli.Invocation;
import io.ladle.row.UsageException;
import io.ladle.store.RunIdentity;
import io.ladle.transfer.Execution;
import io.ladle.transfer.Run;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a transfer runs, how hard, and under which identity. */
public final class RunFlags {
    private static final int MOST_MAPPERS = 1024;

    @Option(
            names = {"-m", "--num-mappers"},
            paramLabel = "N",
            description = "The most data connections and files. By default it follows the size.")
    @Nullable
    Integer mappers;

    @Option(
            names = "--run-on",
            paramLabel = "auto|local|yarn",
            description = "Threads of this process, or a MapReduce job. By default it follows the size.")
    Execution.RunOn runOn = Execution.RunOn.AUTO;

    @Option(
            names = "--run-id",
            paramLabel = "ID",
            description = "Names this piece of work, so that a retry with the same name repeats nothing.")
    @Nullable
    String runId;

    @Option(names = "--mapreduce-job-name", paramLabel = "NAME", description = "The job's name on the cluster.")
    @Nullable
    String jobName;

    @Option(names = "--max-rows-per-second", paramLabel = "N", description = "A limit that protects a busy database.")
    long rowsPerSecond;

    @Option(names = "--max-bytes-per-second", paramLabel = "N", description = "The same, in bytes.")
    long bytesPerSecond;

    @Option(names = "--dry-run", description = "Print the plan and change nothing.")
    boolean dryRun;

    public boolean isDryRun() {
        return dryRun;
    }

    public Run run(Call call) {
        if (mappers != null && (mappers < 1 || mappers > MOST_MAPPERS)) {
            throw new UsageException("-m takes a number from 1 to " + MOST_MAPPERS + ".");
        }
        if (rowsPerSecond < 0 || bytesPerSecond < 0) {
            throw new UsageException("A limit per second cannot be negative.");
        }
        RunIdentity inherited = call.invocation().identity();
        return call.newRun(
                runId == null ? inherited : new RunIdentity(runId, inherited.attemptGroup()),
                new Execution(
                        runOn,
                        mappers,
                        jobName,
                        rowsPerSecond,
                        bytesPerSecond,
                        call.invocation().caller() == Invocation.Caller.SQOOP_ACTION));
    }
}
