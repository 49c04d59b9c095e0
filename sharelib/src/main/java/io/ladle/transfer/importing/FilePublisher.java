package io.ladle.transfer.importing;

import io.ladle.row.FailureException;
import io.ladle.state.Delivery;
import io.ladle.store.Journal;
import io.ladle.store.Volume;
import io.ladle.store.Workspace;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Layout.WriteMode;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Makes a workspace's files public: a new directory by one rename, and one that exists through a journal. */
public record FilePublisher(Workspace workspace, Layout layout) {
    /** Appends can run side by side, so only age tells that another's workspace is dead. */
    private static final Duration LONGEST_APPEND = Duration.ofDays(7);

    /** Hears what is about to be committed, and may still prevent it by throwing. */
    public interface Witness {
        void beforeCommit(Path commit, List<Delivery.File> files) throws IOException;
    }

    /** Makes a workspace from which one rename reaches the target, and whose files inherit the target's ACLs. */
    public static FilePublisher prepare(Volume volume, Layout layout, @Nullable Path temporaryRoot) throws IOException {
        Path target = layout.target();
        Path parent = temporaryRoot != null ? temporaryRoot : volume.exists(target) ? target : target.getParent();
        return new FilePublisher(Workspace.create(volume, parent, target), layout);
    }

    public static FailureException alreadyExists(Path target) {
        return new FailureException(
                target + " already exists. Pass --delete-target-dir to replace it, or --append to add to it.");
    }

    /**
     * @param manifest all but its list of files; null for none
     * @param superseded files of the target that go as the new ones come
     */
    public void publish(List<WrittenFile> files, @Nullable Manifest manifest, List<String> superseded, Witness witness)
            throws IOException {
        Volume volume = workspace.volume();
        Path target = layout.target();
        List<WrittenFile> kept = gather(files);
        Arrangement arrangement = new Arrangement(volume, layout, manifest, superseded);
        boolean exists = volume.exists(target);
        if (exists && layout.mode() == WriteMode.CREATE) {
            throw alreadyExists(target);
        }
        if (exists || !volume.renamesAtomically()) {
            volume.makeDirectories(target);
            Journal journal = Journal.begin(workspace, target);
            Path commit = journal.prepare(arrangement.place(kept, journal.added()), workspace);
            witness.beforeCommit(commit, arrangement.published());
            journal.commit(commit);
            journal.finish();
        } else {
            Path gathered = workspace.gathered();
            for (Map.Entry<String, String> file :
                    arrangement.place(kept, gathered).additions().entrySet()) {
                Path place = Journal.child(gathered, file.getValue());
                if (!place.getParent().equals(gathered)) {
                    volume.makeDirectories(place.getParent());
                }
                moveOwn(new Path(gathered, file.getKey()), place);
            }
            volume.makeDirectories(target.getParent());
            witness.beforeCommit(gathered, arrangement.published());
            moveOwn(gathered, target);
            volume.sync(target.getParent());
        }
    }

    /** Removes what killed runs left behind. It follows a publication, which has doomed any run that is no append. */
    public void sweep() throws IOException {
        Duration idle = layout.mode() == WriteMode.APPEND ? LONGEST_APPEND : Duration.ZERO;
        Workspace.sweep(workspace.volume(), workspace.root().getParent(), layout.target(), idle);
    }

    /** Takes the winning attempts' files. Empty ones are left, but for one if a new directory would have none. */
    private List<WrittenFile> gather(List<WrittenFile> files) throws IOException {
        List<WrittenFile> kept = files.stream().filter(file -> file.rows() > 0).toList();
        if (kept.isEmpty() && layout.mode() != WriteMode.APPEND) {
            kept = files.stream().limit(1).toList();
        }
        for (WrittenFile file : kept) {
            moveOwn(new Path(workspace.files(), file.name()), new Path(workspace.gathered(), file.name()));
        }
        return kept;
    }

    private void moveOwn(Path from, Path to) throws IOException {
        if (!workspace.volume().move(from, to)) {
            throw Journal.superseded(layout.target());
        }
    }
}
