package io.ladle.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** A sandbox's files, as text. Relative paths start at the user's home directory. */
public record Hdfs(FileSystem fileSystem) {
    /** The whole address of a path, such as {@code hdfs://localhost:40123/user/me/data}. */
    public String url(String path) {
        return fileSystem.makeQualified(new Path(path)).toString();
    }

    /** Copies a local file or directory, and returns the address of the copy. */
    public String upload(java.nio.file.Path local, String path) throws IOException {
        fileSystem.copyFromLocalFile(new Path(local.toUri()), new Path(path));
        return url(path);
    }

    /** Writes a file that only its owner can read, and returns its address. */
    public String write(String path, String text) throws IOException {
        try (OutputStream out = FileSystem.create(fileSystem, new Path(path), new FsPermission("600"))) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return url(path);
    }

    public String read(String path) throws IOException {
        return read(new Path(path));
    }

    private String read(Path path) throws IOException {
        try (InputStream in = fileSystem.open(path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    public boolean exists(String path) throws IOException {
        return fileSystem.exists(new Path(path));
    }

    /** The names in a directory, in order. */
    public List<String> list(String directory) throws IOException {
        return Arrays.stream(fileSystem.listStatus(new Path(directory)))
                .map(status -> status.getPath().getName())
                .sorted()
                .toList();
    }

    /** The lines of all files under a path, but for those that Hadoop's readers skip: names with a leading _ or dot. */
    public List<String> lines(String path) throws IOException {
        List<String> lines = new ArrayList<>();
        addLines(new Path(path), lines);
        return lines;
    }

    private void addLines(Path parent, List<String> lines) throws IOException {
        for (FileStatus status :
                fileSystem.listStatus(parent, path -> !path.getName().matches("[_.].*"))) {
            if (status.isDirectory()) {
                addLines(status.getPath(), lines);
            } else {
                read(status.getPath()).lines().forEach(lines::add);
            }
        }
    }
}
