package io.ladle.transfer.task;

import io.ladle.database.ConnectionSettings;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that succeed or fail together.
 *
 * @param name for the cluster's list of jobs, unless the user gave one
 * @param paths where the tasks read and write, so that a secure cluster gives them tokens for those file systems
 */
public record Job<R extends Serializable>(
        String name,
        List<? extends Task<R>> tasks,
        @Nullable ConnectionSettings connection,
        List<Path> paths) {}
