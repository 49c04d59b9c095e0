package io.ladle.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.ladle.row.FailureException;
import io.ladle.row.Names;
import io.ladle.row.UsageException;
import io.ladle.store.Digests;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A metastore: a directory with a directory for each saved job. That holds the job's definition and its state, so one
 * rename creates or deletes both.
 *
 * <p>An object store has no such rename. There the definition alone says that a job exists, and it names a state
 * directory of its own, so that a job never inherits the position of one whose deletion was interrupted.
 */
public final class JobStore {
    private static final String DEFINITION = "job.json";
    private static final String STATE = "state";
    private static final Pattern STATE_NAME = Pattern.compile(STATE + "(-\\w+)?");
    private static final int LONGEST_DIRECTORY_NAME = 200;

    private final Path directory;
    private final Volume volume;

    public JobStore(Path directory, Configuration conf) throws IOException {
        this.directory = directory;
        this.volume = Volume.of(directory, conf);
        volume.requireConditionalCreate(directory, "saved jobs", "Give --meta-connect a directory");
    }

    /** The user's own, beneath the home directory on the default file system. */
    public static JobStore ofUser(Configuration conf) throws IOException {
        Path home = Volume.of(new Path("/"), conf).fileSystem().getHomeDirectory();
        return new JobStore(new Path(home, ".ladle/metastore"), conf);
    }

    public Path directory() {
        return directory;
    }

    public void prepare() throws IOException {
        volume.makeDirectories(directory);
    }

    public List<String> names() throws IOException {
        List<String> names = new ArrayList<>();
        for (FileStatus entry : volume.list(directory)) {
            if (entry.isDirectory()
                    && !Volume.isHidden(entry.getPath())
                    && volume.exists(new Path(entry.getPath(), DEFINITION))) {
                names.add(URLDecoder.decode(entry.getPath().getName(), UTF_8));
            }
        }
        return names;
    }

    /** Returns false if the name is taken. */
    public boolean create(String name, SavedJob job) throws IOException {
        Path home = home(name);
        if (!volume.renamesAtomically()) {
            return volume.publish(
                    new Path(home, DEFINITION), Json.bytes(job.toJson().put(STATE, STATE + "-" + Digests.unique())));
        }
        Path draft = aside();
        volume.makeDirectories(draft);
        try {
            return volume.publish(new Path(draft, DEFINITION), Json.bytes(job.toJson())) && volume.move(draft, home);
        } finally {
            volume.delete(draft);
        }
    }

    public SavedJob read(String name) throws IOException {
        return read(name, SavedJob::fromJson);
    }

    private <T> T read(String name, Function<JsonNode, T> reader) throws IOException {
        Path file = new Path(home(name), DEFINITION);
        Optional<byte[]> content = volume.read(file);
        if (content.isEmpty()) {
            throw new FailureException("There is no job \"" + name + "\" in " + directory + "."
                    + Names.suggestion(name, names()) + " \"ladle metastore --copy\" brings in the jobs of Sqoop.");
        }
        return Json.parse(content.get(), "The saved job " + file, SavedJob.VERSION, reader);
    }

    /** Deletes the job with its state, and returns false if there is none. */
    public boolean delete(String name) throws IOException {
        if (!volume.renamesAtomically()) {
            return deleteObjects(home(name));
        }
        Path doomed = aside();
        boolean found = volume.exists(new Path(home(name), DEFINITION)) && volume.move(home(name), doomed);
        volume.delete(doomed);
        return found;
    }

    /** Where an incremental job keeps its {@link StateLog}. */
    public Path state(String name) throws IOException {
        return new Path(home(name), read(name, JobStore::stateName));
    }

    private static String stateName(JsonNode definition) {
        String name = definition.has(STATE) ? Json.text(definition, STATE) : STATE;
        if (!STATE_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + STATE + "\" is not the name of a state directory");
        }
        return name;
    }

    /**
     * The state goes last, since a job without it would import its rows again. What an interrupted creation has left
     * goes first, since it would give its definition to the next job of this name.
     */
    private boolean deleteObjects(Path home) throws IOException {
        List<Path> entries = volume.list(home).stream().map(FileStatus::getPath).toList();
        for (Path leftover : entries.stream().filter(Volume::isHidden).toList()) {
            volume.delete(leftover);
        }
        Path definition = new Path(home, DEFINITION);
        boolean found = volume.exists(definition);
        volume.delete(definition);
        for (Path entry : entries) {
            if (STATE_NAME.matcher(entry.getName()).matches()) {
                volume.delete(entry);
            }
        }
        volume.deleteIfEmpty(home);
        return found;
    }

    private Path aside() {
        return new Path(directory, "_" + Digests.unique());
    }

    /** Any name stays one directory, and one that is not hidden. */
    private Path home(String name) {
        String encoded = URLEncoder.encode(name, UTF_8)
                .replace("*", "%2A")
                .replaceFirst("^\\.", "%2E")
                .replaceFirst("^_", "%5F");
        if (encoded.isEmpty() || encoded.length() > LONGEST_DIRECTORY_NAME) {
            throw new UsageException("A job's name takes 1 to " + LONGEST_DIRECTORY_NAME + " plain characters.");
        }
        return new Path(directory, encoded);
    }
}
