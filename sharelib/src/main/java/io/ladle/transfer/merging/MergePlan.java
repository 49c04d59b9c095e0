package io.ladle.transfer.merging;

import io.ladle.format.FileSettings;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.state.DatasetMark;
import io.ladle.state.Delivery;
import io.ladle.state.StateLog;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.DatasetFile;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.commit.PublishedFiles;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.destination.DirectoryBackedPlan;
import io.ladle.transfer.destination.DirectoryLoad;
import io.ladle.transfer.destination.DirectoryPlan;
import io.ladle.transfer.destination.DirectoryTarget;
import io.ladle.transfer.destination.Load;
import io.ladle.transfer.destination.LoadResult;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The new files are added as they are. Of the existing ones, only those that lose a row are written again, and the
 * small ones, so that they do not pile up.
 */
record MergePlan(DirectoryPlan plain, List<String> key, Run run) implements DirectoryBackedPlan {
    private static final long SMALL_FILE_BYTES = 8 << 20;

    @Override
    public DirectoryTarget target() {
        return plain.target();
    }

    @Override
    public void requireContinuable(StateLog state) throws IOException {
        openBase(state);
    }

    @Override
    public Layout place(Load load) throws IOException {
        if (load.isRefresh()) {
            return plain.place(load);
        }
        plain.requireFit(load, layout().target(), Set.of());
        return layout();
    }

    /** Rows that a run delivers again replace themselves, so its earlier files need no finding. */
    @Override
    public LoadResult load(Load load) throws IOException, SQLException {
        if (load.isRefresh()) {
            return plain.load(load);
        }
        DirectoryTarget.Placement placement =
                new DirectoryTarget.Placement(place(load), layout().target(), PublishedFiles.NONE);
        return DirectoryLoad.run(placement, load, run, directory -> {
            WriteResult imported = directory.write(directory.drafts().readable());
            MergeInput base = openBase(load.state());
            try {
                merge(imported, base, directory);
            } catch (FileNotFoundException e) {
                base.requireUnchanged();
                throw e;
            }
        });
    }

    private void merge(WriteResult imported, MergeInput base, DirectoryLoad directory) throws IOException {
        Layout layout = layout();
        List<SourceFile> older = base.files(layout.settings());
        FileSettings recorded = layout.format().recorded(layout.settings(), imported.tallies());
        Drafts drafts = directory.drafts();
        List<SourceFile> newer = imported.files().stream()
                .map(file -> new SourceFile(drafts.data(file, base.dataset().volume()), recorded, null))
                .toList();
        if (!older.isEmpty()) {
            SameColumns.requireTypes(older.get(0), older);
            SameColumns.requireTypes(older.get(0), newer);
        }
        try (Merger merger = new Merger(run, layout.schema(), key)) {
            Merger.Outcome outcome = merger.compare(older, newer);
            List<Survivors> changed = outcome.older().stream()
                    .filter(file ->
                            file.count() < file.rows() || file.file().data().length() < SMALL_FILE_BYTES)
                    .toList();
            WriteResult rewritten = WriteResult.NONE;
            if (!changed.isEmpty()) {
                WriteResult replaced = new WriteResult(0, List.of(), Map.of("rows replaced", outcome.replaced()));
                rewritten = WriteResult.sum(List.of(merger.write(changed, layout, drafts), replaced));
            }
            Set<String> superseded = changed.stream()
                    .map(file -> file.file().data().path().getName())
                    .collect(Collectors.toSet());
            directory.commit(imported, rewritten, superseded, base::requireUnchanged);
        }
    }

    /** A state that has moved on says that the directory holds the rows so far. Any other would end up with a few. */
    private MergeInput openBase(StateLog state) throws IOException {
        MergeInput base = MergeInput.open(layout().target(), run.conf());
        if (!holdsRowsSoFar(base.dataset(), state)) {
            throw new FailureException(
                    ErrorCode.MERGE_BASE_MISSING,
                    layout().target() + " is not the directory that the state " + state + " has been filling, or not as"
                            + " its last run left it, so a merge would lack earlier rows. Reload it with --full-refresh."
                            + " If it does have them all, run \"ladle state set --rebind --state " + state + "\".");
        }
        return base;
    }

    private boolean holdsRowsSoFar(Dataset dataset, StateLog state) throws IOException {
        if (!state.keepsPosition()) {
            return true;
        }
        DatasetMark mark = state.newest().dataset();
        if (mark != null) {
            return dataset.continues(mark);
        }
        // A record of version 1 has no mark. It names only the files that its run added.
        Optional<Delivery> last = state.lastDone();
        if (last.isEmpty()) {
            return state.position().rowsDelivered() == 0 || !dataset.files().isEmpty();
        }
        boolean samePlace = last.get().output().equals(dataset.directory());
        Map<String, DatasetFile> found = new HashMap<>();
        dataset.files().forEach(file -> found.put(file.name(), file));
        return last.get().files().stream().allMatch(added -> {
            DatasetFile file = found.get(added.name());
            return file != null && file.length() == added.bytes() && (samePlace || file.modified() == added.modified());
        });
    }
}
