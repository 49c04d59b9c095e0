package io.ladle.transfer.task;

import java.io.IOException;
import java.io.Serializable;

/**
 * One share of a transfer. It may be attempted several times, even at once, so whatever it makes carries the attempt's
 * name and counts only if its result is the one returned. It holds no secret: it travels in the job's files.
 */
public interface Task<R extends Serializable> extends Serializable {
    R run(TaskContext context) throws IOException;
}
