package io.ladle.transfer.task;

import io.ladle.transfer.Execution;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/**
 * All that a map task is told, apart from secrets.
 *
 * @param attemptResults the directory where each attempt leaves its {@link AttemptResult}
 */
record Assignment(Task<?> task, int index, int taskCount, Execution execution, Path attemptResults)
        implements Serializable {}
