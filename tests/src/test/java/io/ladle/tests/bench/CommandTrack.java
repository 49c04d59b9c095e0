package io.ladle.tests.bench;

import io.ladle.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The command line, with files on the local disk. */
record CommandTrack(Venue venue) implements Track {
    @Override
    public String name() {
        return "command";
    }

    @Override
    public String place(String name) {
        return venue.path(name).toString();
    }

    @Override
    public Path fetch(String name) {
        return venue.path(name);
    }

    @Override
    public boolean has(String name) {
        return Files.exists(venue.path(name));
    }

    @Override
    public Step delete(String... names) {
        return venue.delete(Stream.of(names).map(venue::path).toArray(Path[]::new));
    }

    @Override
    public Step copy(String from, String to) {
        return () -> FileUtils.copyDirectory(
                venue.path(from).toFile(), venue.path(to).toFile());
    }

    @Override
    public List<String> login(TestDatabase database) {
        return database.flags();
    }

    @Override
    public Step ladle(String tool, Object... flags) {
        return venue.ladle(tool, flags);
    }

    @Override
    public Step sqoop(String tool, Object... flags) {
        return venue.sqoop(tool, flags);
    }

    @Override
    public List<Entrant> admit(List<Entrant> entrants) {
        return entrants;
    }
}
