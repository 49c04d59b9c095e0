package io.ladle.state;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A metastore: a directory with a directory for each saved job. That holds the job's definition and its state, so one
 * rename creates or deletes both.
 */
public final class JobStore {
    private static final String DEFINITION = "job.json";
    private static final int LONGEST_DIRECTORY_NAME = 200;

    private final Path directory;
    private final Volume volume;

    public JobStore(Path directory, Configuration conf) throws IOException {
        this.directory = directory;
        this.volume = Volume.of(directory, conf);
        if (!volume.renamesAtomically()) {
            throw new UsageException(directory + " cannot be a metastore, because renames there are not atomic. "
                    + "Choose a directory on HDFS or on a local disk.");
        }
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
        Path draft = aside();
        volume.makeDirectories(draft);
        try {
            return volume.publish(new Path(draft, DEFINITION), Json.bytes(job.toJson())) && volume.move(draft, home);
        } finally {
            volume.delete(draft);
        }
    }

    public SavedJob read(String name) throws IOException {
        Path file = new Path(home(name), DEFINITION);
        Optional<byte[]> content = volume.read(file);
        if (content.isEmpty()) {
            throw new FailureException("There is no job \"" + name + "\" in " + directory + "."
                    + Names.suggestion(name, names()) + " \"ladle metastore --copy\" brings in the jobs of Sqoop.");
        }
        return Json.parse(content.get(), "The saved job " + file, SavedJob.VERSION, SavedJob::fromJson);
    }

    /** Deletes the job with its state, and returns false if there is none. */
    public boolean delete(String name) throws IOException {
        Path doomed = aside();
        boolean found = volume.exists(new Path(home(name), DEFINITION)) && volume.move(home(name), doomed);
        volume.delete(doomed);
        return found;
    }

    /** Where an incremental job keeps its {@link StateLog}. */
    public Path state(String name) {
        return new Path(home(name), "state");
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
