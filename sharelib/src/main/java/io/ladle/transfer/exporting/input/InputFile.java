package io.ladle.transfer.exporting.input;

import io.ladle.format.DataFile;
import io.ladle.format.FileSettings;
import io.ladle.store.Volume;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file to export, with what is known about it from outside.
 *
 * @param settings with an empty format where the file's first bytes must tell
 * @param fields the names of its fields in order, from a manifest or a table; empty if nobody knows
 * @param rows how many it must hold, or {@link #UNCOUNTED}
 */
public record InputFile(
        Path path,
        long length,
        long modified,
        FileSettings settings,
        List<String> fields,
        List<Constant> constants,
        long rows)
        implements Serializable {
    public static final long UNCOUNTED = -1;

    /** A value that every row of the file has, such as its partition's. */
    public record Constant(String column, @Nullable String value, Need need) implements Serializable {}

    /** Whether a table without a constant's column is an error. */
    public enum Need {
        REQUIRED,
        OPTIONAL
    }

    public DataFile data(Configuration conf) throws IOException {
        return new DataFile(Volume.of(path, conf).fileSystem(), path, length);
    }
}
