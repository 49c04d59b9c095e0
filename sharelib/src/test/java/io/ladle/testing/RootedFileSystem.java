package io.ladle.testing;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * A local directory as the root of a file system, so that paths are the same wherever that directory lies. Its renames
 * are trusted under the scheme {@code disk}, and not under {@code bucket}.
 */
public final class RootedFileSystem extends RawLocalFileSystem {
    private static final String ROOT = "rooted.directory";

    /** The superclass asks for it while it is being constructed, when it is still null. */
    private URI uri;

    /** What FileContext needs. */
    public static final class Context extends DelegateToFileSystem {
        public Context(URI uri, Configuration conf) throws IOException, URISyntaxException {
            super(uri, new RootedFileSystem(), conf, uri.getScheme(), false);
        }
    }

    public static List<String> settings(java.nio.file.Path root) {
        return List.of(
                "-D" + ROOT + "=" + root,
                "-Dfs.disk.impl=" + RootedFileSystem.class.getName(),
                "-Dfs.disk.impl.disable.cache=true",
                "-Dfs.AbstractFileSystem.disk.impl=" + Context.class.getName(),
                "-Dfs.bucket.impl=" + RootedFileSystem.class.getName(),
                "-Dfs.bucket.impl.disable.cache=true",
                "-Dladle.atomic.schemes=disk");
    }

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
        uri = URI.create(name.getScheme() + ":///");
        super.initialize(name, conf);
    }

    @Override
    public URI getUri() {
        return uri == null ? super.getUri() : uri;
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path("/");
    }

    @Override
    public File pathToFile(Path path) {
        return new File(getConf().get(ROOT), path.toUri().getPath());
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        File file = pathToFile(path);
        if (!file.exists()) {
            throw new FileNotFoundException(path.toString());
        }
        return new FileStatus(
                file.length(),
                file.isDirectory(),
                1,
                getDefaultBlockSize(path),
                file.lastModified(),
                makeQualified(path));
    }

    /** The superclass would list a single file under its local name. */
    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return pathToFile(path).isFile() ? new FileStatus[] {getFileStatus(path)} : super.listStatus(path);
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
        return getFileStatus(path);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        Files.move(pathToFile(from).toPath(), pathToFile(to).toPath());
        return true;
    }

    /** Hadoop would fork chmod for each file. */
    @Override
    public void setPermission(Path path, FsPermission permission) {}
}
