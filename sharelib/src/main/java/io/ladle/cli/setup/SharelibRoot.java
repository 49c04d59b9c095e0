package io.ladle.cli.setup;

import io.ladle.row.FailureException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Oozie's system libpath. It holds generations named {@code lib_<timestamp>}, each with a directory per sharelib. */
record SharelibRoot(FileSystem fileSystem, Path path) {
    static final String LADLE = "ladle";

    private static final String GENERATION = "lib_\\d{14}";
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("'lib_'uuuuMMddHHmmss");

    static SharelibRoot at(Path path, Configuration conf) throws IOException {
        FileSystem fileSystem = path.getFileSystem(conf);
        // Oozie would hand checksum files to containers.
        return new SharelibRoot(fileSystem instanceof LocalFileSystem local ? local.getRaw() : fileSystem, path);
    }

    /** The root above a file of Oozie's own sharelib, which has no subdirectories. */
    static Path above(Path launcherJar) {
        Path generation = launcherJar.getParent().getParent();
        return generation.getName().matches(GENERATION) ? generation.getParent() : generation;
    }

    /** The directory that Oozie takes sharelibs from: the newest generation or, with none, the root itself. */
    Path current() throws IOException {
        Path current = list(path).stream()
                .map(FileStatus::getPath)
                .filter(entry -> entry.getName().matches(GENERATION))
                .max(Comparator.comparing(Path::getName))
                .orElse(path);
        if (current.equals(path) && !fileSystem.exists(new Path(path, "oozie"))) {
            throw new FailureException("Oozie has no sharelib in " + path + ". Set HADOOP_CONF_DIR to the cluster's"
                    + " configuration, and give --oozie or --sharelib. On a new server, first run"
                    + " \"oozie-setup.sh sharelib create\".");
        }
        return current;
    }

    /** A generation that Oozie will prefer to the current one, whose name may come from a clock that is ahead. */
    Path after(Path current) {
        LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
        LocalDateTime earliest = current.equals(path)
                ? now
                : LocalDateTime.parse(current.getName(), NAME).plusSeconds(1);
        return new Path(path, NAME.format(ObjectUtils.max(now, earliest)));
    }

    /** A directory's entries; none if it does not exist. */
    List<FileStatus> list(Path directory) throws IOException {
        return fileSystem.exists(directory)
                ? Arrays.stream(fileSystem.listStatus(directory)).sorted().toList()
                : List.of();
    }

    /** Whether a file is there, with the bytes of a local one. */
    boolean holds(Path file, java.nio.file.Path local) throws IOException {
        if (!fileSystem.exists(file) || fileSystem.getFileStatus(file).getLen() != Files.size(local)) {
            return false;
        }
        try (InputStream there = fileSystem.open(file);
                InputStream here = Files.newInputStream(local)) {
            return IOUtils.contentEquals(there, here);
        }
    }

    /** Whether every user can use a file or a directory, and not every user can change it. */
    static boolean isShareable(FileStatus status) {
        return status.getPermission().getOtherAction().SYMBOL.matches(status.isDirectory() ? "r-x" : "r-.");
    }
}
