package io.ladle.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Looks at a local directory as a reader of Hadoop's files would, without Ladle's help. */
public final class DataFiles {
    private DataFiles() {}

    /** The names in a directory, hidden ones too, in order. */
    public static List<String> names(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files beneath a directory that are not hidden, in order; none if it does not exist. */
    public static List<Path> visible(Path directory) {
        if (!Files.exists(directory)) {
            return List.of();
        }
        try (Stream<Path> tree = Files.walk(directory)) {
            return tree.filter(Files::isRegularFile)
                    .filter(file -> StreamSupport.stream(
                                    directory.relativize(file).spliterator(), false)
                            .noneMatch(name -> name.toString().matches("[_.].*")))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> lines(Path directory) {
        List<String> lines = new ArrayList<>();
        for (Path file : visible(directory)) {
            try {
                lines.addAll(Files.readAllLines(file));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return lines;
    }

    /** The first field of each comma-separated line, as a number. */
    public static List<Long> ids(Path directory) {
        return lines(directory).stream()
                .map(line -> Long.valueOf(line.split(",", 2)[0]))
                .sorted()
                .toList();
    }
}
