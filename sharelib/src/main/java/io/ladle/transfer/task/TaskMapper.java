package io.ladle.transfer.task;

import io.ladle.database.ConnectionSettings;
import io.ladle.row.LadleException;
import io.ladle.store.Volume;
import io.ladle.store.connector.StoreSecrets;
import io.ladle.transfer.Cancellation;
import io.ladle.transfer.Errors;
import io.ladle.transfer.Progress;
import java.io.IOException;
import java.util.Timer;
import java.util.TimerTask;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Runs one task in a map container, and leaves its outcome for the driver. */
public final class TaskMapper extends Mapper<NullWritable, NullWritable, NullWritable, NullWritable> {
    static final Text CONNECTION_SECRET = new Text("ladle.connection");

    private static final long REPORT_MILLIS = 1000;

    /** Rows are counted in Hadoop's own record counters, where workflows written for Sqoop look for them. */
    enum Counter {
        BYTES
    }

    @Override
    public void run(Context context) throws IOException {
        Assignment assignment = ((AssignmentFormat.Split) context.getInputSplit()).assignment();
        byte[] secret = context.getCredentials().getSecretKey(CONNECTION_SECRET);
        ConnectionSettings connection = secret == null ? null : TaskCodec.decode(secret, ConnectionSettings.class);
        Attempt attempt =
                new Attempt(assignment.index(), context.getTaskAttemptID().getId());
        Progress progress = new Progress();
        Cancellation cancellation = new Cancellation();
        // YARN ends a container with SIGTERM, and a server does not notice a lost client until it next writes.
        Runtime.getRuntime().addShutdownHook(new Thread(cancellation::cancel));
        Throttle throttle = new Throttle(assignment.execution(), assignment.taskCount());
        TaskContext taskContext =
                new TaskContext(context.getConfiguration(), connection, attempt, progress, throttle, cancellation);

        Volume volume = Volume.of(assignment.attemptResults(), context.getConfiguration());
        Path letter = new Path(assignment.attemptResults(), attempt.name());
        Timer reporter = reportRegularly(progress, context);
        try {
            AttemptResult done =
                    new AttemptResult.Done(assignment.index(), assignment.task().run(taskContext));
            if (!volume.publish(letter, TaskCodec.encode(done))) {
                throw new IOException("The run that started this task is over.");
            }
        } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
            LadleException error = Errors.explain(e);
            String message = StoreSecrets.scrub(error.getMessage(), context.getConfiguration());
            if (connection != null) {
                message = connection.scrub(message);
            }
            volume.publish(letter, TaskCodec.encode(new AttemptResult.Failed(error.exitCode(), error.code(), message)));
            IOException withoutSecrets = new IOException(message);
            withoutSecrets.setStackTrace(e.getStackTrace());
            throw withoutSecrets;
        } finally {
            reporter.cancel();
            report(progress, context);
        }
    }

    /** This also keeps Hadoop from killing a task that waits on a slow query. Dialects watch for a hung server. */
    private static Timer reportRegularly(Progress progress, Context context) {
        Timer timer = new Timer("ladle-progress", true);
        TimerTask tick = new TimerTask() {
            @Override
            public void run() {
                report(progress, context);
            }
        };
        timer.schedule(tick, REPORT_MILLIS, REPORT_MILLIS);
        return timer;
    }

    private static synchronized void report(Progress progress, Context context) {
        context.getCounter(TaskCounter.MAP_INPUT_RECORDS).setValue(progress.rows());
        context.getCounter(TaskCounter.MAP_OUTPUT_RECORDS).setValue(progress.rows());
        context.getCounter(Counter.BYTES).setValue(progress.bytes());
        context.progress();
    }
}
