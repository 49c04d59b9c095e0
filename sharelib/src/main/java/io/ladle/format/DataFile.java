package io.ladle.format;

import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A file to read.
 *
 * @param filter wraps each stream that is opened on it
 */
public record DataFile(FileSystem fileSystem, Path path, long length, UnaryOperator<FSDataInputStream> filter) {
    public DataFile(FileSystem fileSystem, Path path, long length) {
        this(fileSystem, path, length, UnaryOperator.identity());
    }

    public DataFile through(UnaryOperator<FSDataInputStream> newFilter) {
        return new DataFile(fileSystem, path, length, newFilter);
    }

    public FSDataInputStream open() throws IOException {
        return filter.apply(fileSystem.open(path));
    }
}
