package io.ladle.state;

import io.ladle.store.RunIdentity;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * One run's portion, and where it goes.
 *
 * @param repeat whether the portion was delivered before, so that this delivery does not move the position
 * @param commit the directory, relative to the workspace, whose rename is the commit; empty until the files are written
 */
public record Delivery(
        RunIdentity run,
        Portion portion,
        boolean repeat,
        Path output,
        Path workspace,
        String commit,
        List<File> files) {

    /**
     * A published file. Its size and time tell it from a later file with the same name.
     *
     * @param name relative to the output
     */
    public record File(String name, long rows, long bytes, long modified) {}

    public Delivery written(Path commitDirectory, List<File> writtenFiles) {
        String relative = workspace.toUri().relativize(commitDirectory.toUri()).getPath();
        return new Delivery(run, portion, repeat, output, workspace, relative, writtenFiles);
    }

    public long rows() {
        return files.stream().mapToLong(File::rows).sum();
    }

    public long bytes() {
        return files.stream().mapToLong(File::bytes).sum();
    }
}
