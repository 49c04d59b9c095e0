package io.ladle.transfer.dataset.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Changes a directory that exists by several renames, all or none.
 *
 * <p>A run first renames its files into the target as {@code _ladle_pending}, which only one run at a time can do. It
 * then works out the renames and commits by moving their list in beside the files. From then on any run can carry the
 * list out, even several at once. Before then any run can cancel it, by putting an empty list there first.
 */
final class RenameJournal {

    static final String ADDED = "new";
    static final String REMOVING = "old";
    static final String DECISION = "decision";

    private static final String REMOVED = "gone";
    private static final String LIST = "renames.json";
    private static final int VERSION = 1;

    private final Volume volume;
    private final Path target;
    private final Path bundle;

    /**
     * Paths are relative to the target.
     *
     * @param removals done first, in order
     * @param additions from the name of a file in {@link #added} to its place; done next, in order
     */
    record Renames(List<String> removals, Map<String, String> additions) {
        static final Renames NONE = new Renames(List.of(), Map.of());
    }

    RenameJournal(Volume volume, Path target, String id) {
        this.volume = volume;
        this.target = target;
        this.bundle = new Path(new Path(target, Dataset.PENDING), id);
    }

    /** Waits for its turn at the target, and brings the workspace's gathered files along. */
    static RenameJournal begin(RenameWorkspace workspace) throws IOException {
        Volume volume = workspace.volume();
        Path target = workspace.target();
        do {
            PendingCommits.finish(volume, target, OnLostUpload.STOP);
            if (!volume.exists(workspace.gathered()) || !volume.exists(target)) {
                throw DirectoryCommit.superseded(target);
            }
        } while (!volume.move(workspace.stage(), new Path(target, Dataset.PENDING)));
        return new RenameJournal(volume, target, WorkNames.idOf(workspace.root()));
    }

    /** Where the gathered files are now. More may be written there until the commit. */
    Path added() {
        return new Path(bundle, ADDED);
    }

    /** Writes the list into the workspace, and returns the directory whose rename will commit it. */
    Path prepare(Renames renames, Path workspace) throws IOException {
        Path decision = new Path(workspace, DECISION);
        if (!volume.publish(new Path(decision, LIST), toJson(renames))) {
            throw DirectoryCommit.superseded(target);
        }
        return decision;
    }

    void commit(Path prepared) throws IOException {
        if (!volume.move(prepared, new Path(bundle, DECISION))) {
            throw DirectoryCommit.superseded(target);
        }
    }

    /** Carries the list out, or cancels the change if no list is committed, and lets the next run in. */
    void finish() throws IOException {
        if (isUndecided()) {
            cancel();
        }
        Path list = new Path(new Path(bundle, DECISION), LIST);
        Optional<byte[]> content = volume.read(list);
        if (content.isPresent()) {
            apply(Json.parse(content.get(), "The journal " + list, VERSION, RenameJournal::fromJson));
        }
        if (volume.renamesAtomically()) {
            // A half-deleted bundle would look undecided, and its owner could commit into it.
            Path trash = WorkNames.unusedPath(target, target).suffix(RenameWorkspace.TRASH);
            if (volume.move(bundle, trash)) {
                CleanUp.attempt(trash, () -> volume.delete(trash));
            }
        } else {
            volume.delete(bundle);
        }
        PendingCommits.release(volume, target);
    }

    private void cancel() throws IOException {
        Path draft = WorkNames.unusedPath(target, target);
        volume.makeDirectories(draft);
        volume.write(new Path(draft, LIST), toJson(Renames.NONE));
        if (!volume.move(draft, new Path(bundle, DECISION))) {
            volume.delete(draft);
        }
    }

    boolean isUndecided() throws IOException {
        return volume.exists(bundle) && !volume.exists(new Path(bundle, DECISION));
    }

    private void apply(Renames renames) throws IOException {
        remove(renames.removals());
        for (Map.Entry<String, String> addition : renames.additions().entrySet()) {
            Path from = new Path(added(), addition.getKey());
            Path to = Volume.child(target, addition.getValue());
            if (!to.getParent().equals(target) && volume.exists(from)) {
                volume.makeDirectories(to.getParent());
            }
            if (!volume.move(from, to) && volume.exists(from) && !wasCopied(from, to)) {
                throw new FailureException(
                        ErrorCode.COMMIT_BLOCKED,
                        "Could not publish " + to + ", because another program has put something there. Move that away,"
                                + " and the next run on " + target + " completes this one.");
            }
        }
        volume.sync(target);
    }

    /** New files take the names of old ones. Closing the way out first keeps a slower run from removing them. */
    private void remove(List<String> removals) throws IOException {
        Path removing = new Path(bundle, REMOVING);
        if (volume.renamesAtomically()) {
            for (int index = 0; index < removals.size(); index++) {
                volume.move(Volume.child(target, removals.get(index)), new Path(removing, Integer.toString(index)));
            }
            volume.move(removing, new Path(bundle, REMOVED));
        } else if (volume.exists(removing)) {
            for (String removal : removals) {
                volume.delete(Volume.child(target, removal));
            }
            volume.delete(removing);
        }
    }

    /** A journal of this kind that lies on an object store may have stopped between a rename's copy and its delete. */
    private boolean wasCopied(Path from, Path to) throws IOException {
        return !volume.renamesAtomically()
                && volume.status(from)
                        .map(FileStatus::getLen)
                        .equals(volume.status(to).map(FileStatus::getLen));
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
}
