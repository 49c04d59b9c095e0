package io.ladle.transfer.task;

import io.ladle.database.ConnectionSettings;
import io.ladle.transfer.Cancellation;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Progress;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What one attempt of a task has from its surroundings. */
public final class TaskContext {
    private final Configuration conf;
    private final @Nullable ConnectionSettings connection;
    private final Attempt attempt;
    private final Progress progress;
    private final Throttle throttle;
    private final Cancellation cancellation;

    TaskContext(
            Configuration conf,
            @Nullable ConnectionSettings connection,
            Attempt attempt,
            Progress progress,
            Throttle throttle,
            Cancellation cancellation) {
        this.conf = conf;
        this.connection = connection;
        this.attempt = attempt;
        this.progress = progress;
        this.throttle = throttle;
        this.cancellation = cancellation;
    }

    /** For one of the tasks of a {@link TaskGroup}, which is its job's only task. */
    TaskContext forMember(int index, Cancellation stop) {
        return new TaskContext(conf, connection, new Attempt(index, attempt.number()), progress, throttle, stop);
    }

    Cancellation cancellation() {
        return cancellation;
    }

    public Configuration conf() {
        return conf;
    }

    public Connector connector() {
        return new Connector(Objects.requireNonNull(connection, "This job has no database"), cancellation);
    }

    /** Unique within the job, short, and safe in a path and in SQL: such as {@code 3_0}. */
    public String attempt() {
        return attempt.name();
    }

    /** Counts rows that an earlier attempt has moved. */
    public void count(long rows) {
        progress.add(rows, 0);
    }

    /** Counts work done, waits if it is over the rate limit, and throws if the job is being stopped. */
    public void advance(long rows, long bytes) {
        progress.add(rows, bytes);
        throttle.pace(rows, bytes, cancellation);
        cancellation.check();
    }
}
