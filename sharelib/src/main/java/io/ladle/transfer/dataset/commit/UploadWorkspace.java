package io.ladle.transfer.dataset.commit;

import io.ladle.store.Json;
import io.ladle.store.Uploads;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * A workspace on an object store. Its files have names that no other run uses, so every step of a commit can be
 * repeated by anyone, at any time.
 *
 * <p>A run takes its turn by leaving a note in the target's {@code _ladle_pending} and finding no other there. It
 * commits by creating its journal conditionally, and is fenced by whoever creates an empty one first. A journal counts
 * only while the object {@code open} is beside it, since a run that wakes after its workspace was deleted finds the
 * journal's name free again.
 */
record UploadWorkspace(Volume volume, Path root, Path target, OnLostUpload onLostUpload) implements Workspace {
    static final String SUFFIX = ".uploads";
    static final String OPEN = "open";
    private static final String JOURNAL = "journal.json";
    private static final String TURN = ".json";
    private static final int TURN_VERSION = 1;
    private static final long LONGEST_BACKOFF_MILLIS = 200;

    /** Names start with the time, so that a later run's files sort after an earlier one's. */
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    static UploadWorkspace create(Volume volume, Path parent, Path target) throws IOException {
        Path root = WorkNames.unusedPath(parent, target).suffix("." + STAMP.format(Instant.now()) + SUFFIX);
        volume.overwrite(new Path(root, OPEN), new byte[0]);
        return new UploadWorkspace(volume, root, target, OnLostUpload.STOP);
    }

    /** The workspace that has left a note in {@code _ladle_pending}; empty if the note is gone. */
    static Optional<UploadWorkspace> ofTurn(Volume volume, Path note, OnLostUpload onLostUpload) throws IOException {
        Optional<byte[]> content = volume.read(note);
        if (content.isEmpty()) {
            return Optional.empty();
        }
        String root = Json.parse(content.get(), "The note " + note, TURN_VERSION, json -> Json.text(json, "workspace"));
        // By its path alone, since a store can go by several names.
        Path here = volume.fileSystem().makeQualified(new Path(null, null, root));
        return Optional.of(new UploadWorkspace(volume, here, note.getParent().getParent(), onLostUpload));
    }

    @Override
    public Drafts drafts() throws IOException {
        boolean inParts = Uploads.areSupported(volume.fileSystem(), target);
        return new Drafts(new Path(root, "files"), "part-m-" + stamp() + "-", inParts ? target : null);
    }

    @Override
    public void commit(List<WrittenFile> files, Turn turn) throws IOException {
        takeTurn();
        UploadJournal journal = UploadJournal.prepare(turn.arrange(), this);
        turn.beforeCommit(journalPath());
        if (!volume.publish(journalPath(), journal.toJson()) || !isOpen()) {
            throw DirectoryCommit.superseded(target);
        }
        journal.apply(this);
        endTurn();
    }

    @Override
    public Optional<Boolean> fence(String evidence) throws IOException {
        return settle().map(journal -> !journal.equals(UploadJournal.CANCELLED));
    }

    @Override
    public void delete() throws IOException {
        if (!volume.exists(root)) {
            return;
        }
        Set<String> published = settle().map(UploadJournal::uploadedNames).orElse(Set.of());
        volume.delete(new Path(root, OPEN));
        drafts().abortUploads(volume, published);
        volume.delete(root);
    }

    /** Cancels the run unless it has committed, carries its journal out, and ends its turn. Empty if it was deleted. */
    Optional<UploadJournal> settle() throws IOException {
        Optional<UploadJournal> journal = Optional.empty();
        if (isOpen()) {
            volume.publish(journalPath(), UploadJournal.CANCELLED.toJson());
            Optional<byte[]> content = volume.read(journalPath());
            if (content.isPresent() && isOpen()) {
                journal = Optional.of(UploadJournal.parse(content.get(), journalPath()));
            }
        }
        if (hasTurn()) {
            if (journal.isPresent()) {
                journal.get().apply(this);
            }
            endTurn();
        }
        return journal;
    }

    boolean isUndecided() throws IOException {
        return hasTurn() && isOpen() && !volume.exists(journalPath());
    }

    /** False once anyone has carried its journal out. */
    boolean hasTurn() throws IOException {
        return volume.exists(turnPath());
    }

    /** When it was made, and its id. */
    String stamp() {
        return StringUtils.substringBetween(root.getName(), ".") + "-"
                + WorkNames.idOf(root).substring(0, 8);
    }

    /** Of two runs that leave their notes at once, each sees the other's. Both step back, for different times. */
    private void takeTurn() throws IOException {
        byte[] note = Json.bytes(
                Json.document(TURN_VERSION).put("workspace", root.toUri().getPath()));
        while (true) {
            PendingCommits.finish(volume, target, OnLostUpload.STOP);
            if (!isOpen()) {
                throw DirectoryCommit.superseded(target);
            }

            volume.put(turnPath(), note, new Path(root, "turn"));
            if (volume.list(turnPath().getParent()).size() == 1 && hasTurn()) {
                return;
            }
            volume.delete(turnPath());
            LockSupport.parkNanos(
                    TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(LONGEST_BACKOFF_MILLIS)));
        }
    }

    private void endTurn() throws IOException {
        volume.delete(turnPath());
        PendingCommits.release(volume, target);
    }

    private boolean isOpen() throws IOException {
        return volume.exists(new Path(root, OPEN));
    }

    private Path journalPath() {
        return new Path(root, JOURNAL);
    }

    private Path turnPath() {
        return new Path(new Path(target, Dataset.PENDING), WorkNames.idOf(root) + TURN);
    }
}
