package io.ladle.transfer.dataset.commit;

import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * A workspace whose output becomes public by one rename out of it, which is the commit. So whoever renames the whole
 * directory away has fenced the run: from then on it cannot commit, and what is left inside shows whether it had.
 */
record RenameWorkspace(Volume volume, Path root, Path target) implements Workspace {
    static final String TRASH = "_trash";
    private static final String FENCED = "_fenced";

    static RenameWorkspace create(Volume volume, Path parent, Path target) throws IOException {
        RenameWorkspace workspace = new RenameWorkspace(volume, WorkNames.unusedPath(parent, target), target);
        volume.makeDirectories(workspace.drafts().directory());
        volume.makeDirectories(workspace.gathered());
        // Made now, because making a directory later would bring a fenced workspace back.
        volume.makeDirectories(new Path(workspace.bundle(), RenameJournal.REMOVING));
        volume.makeDirectories(new Path(workspace.root, RenameJournal.DECISION));
        return workspace;
    }

    @Override
    public Drafts drafts() {
        return new Drafts(new Path(root, "files"), "", null);
    }

    /** A new directory takes one rename, and one that exists takes a journal. */
    @Override
    public void commit(List<WrittenFile> files, Turn turn) throws IOException {
        for (WrittenFile file : files) {
            moveOwn(new Path(drafts().directory(), file.name()), new Path(gathered(), file.name()));
        }
        if (volume.exists(target)) {
            RenameJournal journal = RenameJournal.begin(this);
            Path decision = journal.prepare(renames(turn.arrange(), journal.added()), root);
            turn.beforeCommit(decision);
            journal.commit(decision);
            journal.finish();
            return;
        }
        for (Map.Entry<String, String> file :
                renames(turn.arrange(), gathered()).additions().entrySet()) {
            Path place = Volume.child(gathered(), file.getValue());
            if (!place.getParent().equals(gathered())) {
                volume.makeDirectories(place.getParent());
            }
            moveOwn(new Path(gathered(), file.getKey()), place);
        }
        volume.makeDirectories(target.getParent());
        turn.beforeCommit(gathered());
        moveOwn(gathered(), target);
        volume.sync(target.getParent());
    }

    @Override
    public Optional<Boolean> fence(String evidence) throws IOException {
        Path fenced = root.suffix(FENCED);
        volume.move(root, fenced);
        new RenameJournal(volume, target, WorkNames.idOf(root)).finish();
        // The order matters: a workspace that vanishes between the two looks must not pass for an emptied one.
        boolean committed = !evidence.isEmpty() && !volume.exists(new Path(fenced, evidence));
        return volume.exists(fenced) ? Optional.of(committed) : Optional.empty();
    }

    @Override
    public void delete() throws IOException {
        discard(root);
        discard(root.suffix(FENCED));
    }

    /** Where the winning files are gathered. For a new target, this directory becomes the target. */
    Path gathered() {
        return new Path(bundle(), RenameJournal.ADDED);
    }

    /** What becomes a target's pending directory. */
    Path stage() {
        return new Path(root, "stage");
    }

    private Path bundle() {
        return new Path(stage(), WorkNames.idOf(root));
    }

    /** @param source the directory that holds the files; the manifests and markers are written there too */
    private RenameJournal.Renames renames(FileChanges changes, Path source) throws IOException {
        Set<String> removals = new LinkedHashSet<>();
        changes.completed().forEach(directory -> removals.add(FileChanges.within(directory, Dataset.SUCCESS)));
        removals.addAll(changes.removals());
        Map<String, String> additions = new LinkedHashMap<>();
        changes.additions().forEach((path, file) -> additions.put(file.name(), path));
        for (Map.Entry<String, Optional<Manifest>> manifest :
                changes.manifests().entrySet()) {
            String path = FileChanges.within(manifest.getKey(), Manifest.FILE_NAME);
            removals.add(path);
            if (manifest.getValue().isPresent()) {
                add(path, manifest.getValue().get().toJson(), source, additions);
            }
        }
        for (String directory : changes.completed()) {
            add(FileChanges.within(directory, Dataset.SUCCESS), new byte[0], source, additions);
        }
        return new RenameJournal.Renames(List.copyOf(removals), additions);
    }

    private void add(String path, byte[] content, Path source, Map<String, String> additions) throws IOException {
        String draft = "_" + additions.size();
        volume.write(new Path(source, draft), content);
        additions.put(draft, path);
    }

    private void moveOwn(Path from, Path to) throws IOException {
        if (!volume.move(from, to)) {
            throw DirectoryCommit.superseded(target);
        }
    }

    /** The rename comes first, because a half-deleted workspace would look like one that has committed. */
    private void discard(Path directory) throws IOException {
        if (volume.renamesAtomically()) {
            Path trash = directory.suffix(TRASH);
            volume.move(directory, trash);
            volume.delete(trash);
        } else {
            volume.delete(directory);
        }
    }
}
