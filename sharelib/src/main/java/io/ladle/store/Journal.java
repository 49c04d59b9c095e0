package io.ladle.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.row.FailureException;
import io.ladle.row.TransientException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Changes a directory that exists by several renames, all or none.
 *
 * <p>A run first renames its files into the target as {@code _ladle_pending}, which only one run at a time can do. It
 * then works out the renames and commits by moving their list in beside the files. From then on any run can carry the
 * list out, even several at once. Before then any run can cancel it, by putting an empty list there first.
 */
public final class Journal {
    public static final String PENDING = "_ladle_pending";

    static final String ADDED = "new";
    static final String REMOVING = "old";
    static final String DECISION = "decision";

    private static final String REMOVED = "gone";
    private static final String LIST = "renames.json";
    private static final int VERSION = 1;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Volume volume;
    private final Path target;
    private final Path bundle;

    /**
     * Paths are relative to the target.
     *
     * @param removals done first, in order
     * @param additions from the name of a file in {@link #added} to its place; done next, in order
     */
    public record Renames(List<String> removals, Map<String, String> additions) {
        static final Renames NONE = new Renames(List.of(), Map.of());
    }

    private Journal(Volume volume, Path target, String id) {
        this.volume = volume;
        this.target = target;
        this.bundle = new Path(new Path(target, PENDING), id);
    }

    /** Waits for its turn at the target, and brings the workspace's gathered files along. */
    public static Journal begin(Workspace workspace, Path target) throws IOException {
        Volume volume = workspace.volume();
        do {
            recover(volume, target);
            if (!volume.exists(workspace.gathered()) || !volume.exists(target)) {
                throw superseded(target);
            }
        } while (!volume.move(workspace.stage(), new Path(target, PENDING)));
        return new Journal(volume, target, workspace.id());
    }

    /** Completes what another run has committed on the target. A run that has not gets a moment, then is cancelled. */
    public static void recover(Volume volume, Path target) throws IOException {
        for (FileStatus entry : volume.list(new Path(target, PENDING))) {
            Journal journal = new Journal(volume, target, entry.getPath().getName());
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (journal.isUndecided() && System.nanoTime() < deadline) {
                LockSupport.parkNanos(POLL.toNanos());
            }
            journal.finish();
        }
        release(volume, target);
    }

    /** As {@link #recover}, without the wait, for the journal of a workspace that is fenced. */
    public static void recover(Workspace workspace, Path target) throws IOException {
        new Journal(workspace.volume(), target, workspace.id()).finish();
    }

    public static TransientException superseded(Path target) {
        return new TransientException("Another run has taken over " + target + ", so this one published nothing.");
    }

    /** Where the gathered files are now. More may be written there until the commit. */
    public Path added() {
        return new Path(bundle, ADDED);
    }

    /** Writes the list into the workspace, and returns the directory whose rename will commit it. */
    public Path prepare(Renames renames, Workspace workspace) throws IOException {
        Path decision = new Path(workspace.root(), DECISION);
        if (!volume.publish(new Path(decision, LIST), toJson(renames))) {
            throw superseded(target);
        }
        return decision;
    }

    public void commit(Path prepared) throws IOException {
        if (!volume.move(prepared, new Path(bundle, DECISION))) {
            throw superseded(target);
        }
    }

    /** Carries the list out, or cancels the change if no list is committed, and lets the next run in. */
    public void finish() throws IOException {
        if (isUndecided()) {
            cancel();
        }
        Path list = new Path(new Path(bundle, DECISION), LIST);
        Optional<byte[]> content = volume.read(list);
        if (content.isPresent()) {
            apply(Json.parse(content.get(), "The journal " + list, VERSION, Journal::fromJson));
        }
        // A half-deleted bundle would look undecided, and its owner could commit into it.
        Path trash = Workspace.unusedPath(target, target).suffix(Workspace.TRASH);
        if (volume.move(bundle, trash)) {
            volume.delete(trash);
        }
        release(volume, target);
    }

    private void cancel() throws IOException {
        Path draft = Workspace.unusedPath(target, target);
        volume.makeDirectories(draft);
        volume.write(new Path(draft, LIST), toJson(Renames.NONE));
        if (!volume.move(draft, new Path(bundle, DECISION))) {
            volume.delete(draft);
        }
    }

    private boolean isUndecided() throws IOException {
        return volume.exists(bundle) && !volume.exists(new Path(bundle, DECISION));
    }

    private void apply(Renames renames) throws IOException {
        // New files take the names of old ones. Closing the way out first keeps a slower run from removing them.
        Path removing = new Path(bundle, REMOVING);
        for (int index = 0; index < renames.removals().size(); index++) {
            volume.move(child(target, renames.removals().get(index)), new Path(removing, Integer.toString(index)));
        }
        volume.move(removing, new Path(bundle, REMOVED));
        for (Map.Entry<String, String> addition : renames.additions().entrySet()) {
            Path from = new Path(added(), addition.getKey());
            Path to = child(target, addition.getValue());
            if (!to.getParent().equals(target) && volume.exists(from)) {
                volume.makeDirectories(to.getParent());
            }
            if (!volume.move(from, to) && volume.exists(from)) {
                throw new FailureException("Could not publish " + to + ", because another program has put something "
                        + "there. Move that away, and the next run on " + target + " completes this one.");
            }
        }
        volume.sync(target);
    }

    /** Unlike {@code new Path(parent, name)}, this takes a colon in a name as part of the name. */
    public static Path child(Path parent, String relative) {
        return relative.isEmpty() ? parent : new Path(parent, new Path(null, null, "./" + relative));
    }

    private static byte[] toJson(Renames renames) {
        ObjectNode json = Json.document(VERSION);
        ArrayNode removals = json.putArray("remove");
        renames.removals().forEach(removals::add);
        renames.additions().forEach(json.putObject("add")::put);
        return Json.bytes(json);
    }

    private static Renames fromJson(JsonNode json) {
        List<String> removals = new ArrayList<>();
        json.required("remove").forEach(name -> removals.add(name.asText()));
        Map<String, String> additions = new LinkedHashMap<>();
        json.required("add")
                .properties()
                .forEach(field -> additions.put(field.getKey(), field.getValue().asText()));
        return new Renames(removals, additions);
    }

    private static void release(Volume volume, Path target) throws IOException {
        volume.deleteIfEmpty(new Path(target, PENDING));
    }
}
