package io.ladle.format;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file to read. */
public record DataFile(FileSystem fileSystem, Path path, long length) {
    public FSDataInputStream open() throws IOException {
        return fileSystem.open(path);
    }
}
