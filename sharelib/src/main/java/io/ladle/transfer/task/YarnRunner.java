package io.ladle.transfer.task;

import io.ladle.database.ConnectionSettings;
import io.ladle.row.ErrorCode;
import io.ladle.row.TransientException;
import io.ladle.store.Digests;
import io.ladle.store.connector.StoreSecrets;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** Runs tasks as a map-only MapReduce job. Hadoop retries an attempt that dies or fails for a passing reason. */
public record YarnRunner(Run run) implements Runner {

    private static final int FEWEST_TASKS_UNASKED = 4;
    private static final int MOST_TASKS_UNASKED = 8;
    private static final long BYTES_WORTH_A_TASK = 2L << 30;
    private static final long POLL_MILLIS = 200;
    private static final int POLLS_PER_COUNTER_UPDATE = 10;

    @Override
    public int tasksFor(long bytes) {
        long worthwhile = Math.max(FEWEST_TASKS_UNASKED, Math.min(MOST_TASKS_UNASKED, bytes / BYTES_WORTH_A_TASK));
        boolean tiny = bytes >= 0 && bytes < (16L << 20);
        return Objects.requireNonNullElse(run.execution().mappers(), tiny ? 1 : (int) worthwhile);
    }

    @Override
    public <R extends Serializable> List<R> run(Job<R> job) throws IOException {
        String work = Digests.of(run.jobs().owner(), job.name());
        JobDirectory directory = JobDirectory.create(work, run.conf());
        try (org.apache.hadoop.mapreduce.Job submitted = submit(job, directory.path())) {
            run.note("Running as " + submitted.getJobID() + ": " + submitted.getTrackingURL());
            AttemptResults<R> attemptResults = new AttemptResults<>(directory.home(), directory.path());
            try {
                directory.replaceEarlierOnes(submitted.getConfiguration());
                follow(submitted, attemptResults);
            } finally {
                if (!submitted.isComplete()) {
                    submitted.killJob();
                }
            }
            if (attemptResults.results().size() < job.tasks().size()) {
                String ending = submitted.getJobID() + " ended as " + submitted.getJobState() + ". "
                        + submitted.getStatus().getFailureInfo().strip();
                throw attemptResults
                        .lastPassingFailure()
                        .orElseGet(() -> new TransientException(ErrorCode.JOB_FAILED, ending));
            }
            return attemptResults.results();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while a job was running");
        } finally {
            directory.delete();
        }
    }

    @Override
    public String describe(int tasks) {
        return Report.count(tasks, "map task") + " on YARN";
    }

    private org.apache.hadoop.mapreduce.Job submit(Job<?> job, Path attemptResults)
            throws IOException, InterruptedException {
        Configuration conf = new Configuration(run.conf());
        JobJars.addTo(conf);
        addCompilerOptions(conf);
        redactSecrets(conf);
        if (job.tasks().size() > 1) {
            // A cluster that runs small jobs in their master takes any of ours for small, and runs its tasks in turn.
            conf.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
        }
        org.apache.hadoop.mapreduce.Job mapReduce = org.apache.hadoop.mapreduce.Job.getInstance(
                conf, Objects.requireNonNullElse(run.execution().jobName(), job.name()));
        mapReduce.setInputFormatClass(AssignmentFormat.class);
        mapReduce.setMapperClass(TaskMapper.class);
        mapReduce.setOutputFormatClass(NullOutputFormat.class);
        mapReduce.setNumReduceTasks(0);
        mapReduce.setJobSetupCleanupNeeded(false);
        // A second copy of a slow task would only load the slow database more, and break the cap that -m sets.
        mapReduce.setSpeculativeExecution(false);
        TokenCache.obtainTokensForNamenodes(
                mapReduce.getCredentials(), job.paths().toArray(Path[]::new), mapReduce.getConfiguration());
        ConnectionSettings connection = job.connection();
        if (connection != null) {
            mapReduce.getCredentials().addSecretKey(TaskMapper.CONNECTION_SECRET, TaskCodec.encode(connection));
        }

        List<Assignment> assignments = new ArrayList<>();
        for (Task<?> task : job.tasks()) {
            assignments.add(
                    new Assignment(task, assignments.size(), job.tasks().size(), run.execution(), attemptResults));
        }
        AssignmentFormat.SUBMITTING.set(assignments);
        try {
            mapReduce.submit();
        } catch (ClassNotFoundException e) {
            throw new IOException("The job's classes are missing", e);
        } finally {
            AssignmentFormat.SUBMITTING.remove();
        }
        run.jobs().add(mapReduce.getJobID().toString());
        return mapReduce;
    }

    /** Tasks need a store's keys. The job's web pages and its history, which others can read, do not. */
    private static void redactSecrets(Configuration conf) {
        List<String> names = new ArrayList<>(StoreSecrets.of(conf).keySet());
        names.addAll(conf.getTrimmedStringCollection(MRJobConfig.MR_JOB_REDACTED_PROPERTIES));
        conf.set(MRJobConfig.MR_JOB_REDACTED_PROPERTIES, String.join(",", names));
    }

    /** The administrator's options come first on a task's command line, so theirs and the user's win over these. */
    private static void addCompilerOptions(Configuration conf) throws IOException {
        String ours = IOUtils.resourceToString("/io/ladle/transfer/task/compiler.options", StandardCharsets.UTF_8)
                .replaceAll("#.*|\\s", " ");
        String name = MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS;
        conf.set(name, ours + " " + conf.get(name, MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS));
    }

    private void follow(org.apache.hadoop.mapreduce.Job job, AttemptResults<?> attemptResults)
            throws IOException, InterruptedException {
        for (int poll = 1; !job.isComplete(); poll++) {
            run.cancellation().check();
            attemptResults.collect();
            Counters counters = poll % POLLS_PER_COUNTER_UPDATE == 0 ? job.getCounters() : null;
            if (counters != null) {
                run.progress()
                        .set(
                                counters.findCounter(TaskCounter.MAP_OUTPUT_RECORDS)
                                        .getValue(),
                                counters.findCounter(TaskMapper.Counter.BYTES).getValue());
            }
            Thread.sleep(POLL_MILLIS);
        }
        attemptResults.collect();
    }
}
