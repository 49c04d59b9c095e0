package io.ladle.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Progressable;

/**
 * The local disk as an object store with no multipart uploads, under the scheme {@code copying}. A rename is a copy and
 * then a delete, a create looks for the key and then writes it, and a new file shows before it has its bytes. It dies
 * and stalls by the switches of {@link CrashingFileSystem}, also between those halves.
 */
public final class CopyingFileSystem extends CrashingFileSystem {
    private static final URI ROOT = URI.create("copying:///");

    public static List<Object> settings() {
        return List.of("-Dfs.copying.impl=" + CopyingFileSystem.class.getName(), "-Dladle.consistent.schemes=copying");
    }

    public static String uri(java.nio.file.Path local) {
        return "copying:" + local;
    }

    @Override
    public URI getUri() {
        return ROOT;
    }

    @Override
    public FSDataOutputStream create(
            Path path, boolean overwrite, int buffer, short copies, long block, Progressable progress)
            throws IOException {
        if (!overwrite && exists(path)) {
            throw new org.apache.hadoop.fs.FileAlreadyExistsException(path.toString());
        }
        change();
        java.nio.file.Path file = pathToFile(path).toPath();
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[0]);
        ByteArrayOutputStream content = new ByteArrayOutputStream() {
            private boolean closed;

            @Override
            public void close() throws IOException {
                if (!closed && size() > 0) {
                    closed = true;
                    change();
                    put(toByteArray(), file);
                }
            }
        };
        return new FSDataOutputStream(content, null);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        java.nio.file.Path source = pathToFile(from).toPath();
        if (exists(to) || !Files.exists(source)) {
            return false;
        }
        List<java.nio.file.Path> files;
        try (Stream<java.nio.file.Path> tree = Files.walk(source)) {
            files = tree.filter(Files::isRegularFile).toList();
        }
        for (java.nio.file.Path file : files) {
            change();
            put(Files.readAllBytes(file), pathToFile(to).toPath().resolve(source.relativize(file)));
        }
        delete(from, true);
        return true;
    }

    private static void put(byte[] content, java.nio.file.Path file) throws IOException {
        java.nio.file.Path draft = Files.write(Files.createTempFile("object", ""), content);
        Files.createDirectories(file.getParent());
        Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.ATOMIC_MOVE);
    }
}
