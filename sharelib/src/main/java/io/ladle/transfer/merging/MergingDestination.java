package io.ladle.transfer.merging;

import io.ladle.format.FileSettings;
import io.ladle.store.Workspace;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WrittenFile;
import io.ladle.transfer.importing.Destination;
import io.ladle.transfer.importing.DirectoryDestination;
import io.ladle.transfer.importing.Revision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A directory in which imported rows replace those with the same key. The new files are added as they are. Of the
 * existing ones, only those that lose a row are written again, and the small ones, so that they do not pile up.
 */
public record MergingDestination(DirectoryDestination directory, List<String> key) implements Destination {
    private static final long SMALL_FILE_BYTES = 8 << 20;

    @Override
    public Layout plan(Extract extract, Run run) throws IOException {
        Layout layout = directory.plan(extract, run);
        key.forEach(layout.schema()::column);
        return layout;
    }

    @Override
    public void beforeWriting(Layout layout, Workspace workspace, List<String> superseded, Run run) throws IOException {
        directory.beforeWriting(layout, workspace, superseded, run);
    }

    @Override
    public boolean replacesByKey() {
        return true;
    }

    @Override
    public Revision revise(Layout layout, WriteResult imported, Workspace workspace, List<String> superseded, Run run)
            throws IOException {
        Dataset target = Dataset.list(layout.target(), run.conf());
        List<SourceFile> older = target.files(layout.settings());
        FileSettings recorded = layout.format().recorded(layout.settings(), imported.tallies());
        try (Merger merger = new Merger(run, layout.schema(), key)) {
            List<SourceFile> newer = new ArrayList<>();
            for (WrittenFile file : imported.files()) {
                newer.add(merger.written(file, workspace.files(), recorded));
            }
            if (!older.isEmpty()) {
                SameColumns.requireTypes(older.get(0), older);
                SameColumns.requireTypes(older.get(0), newer);
            }
            Merger.Outcome outcome = merger.compare(older, newer);
            List<Survivors> changed = outcome.older().stream()
                    .filter(file ->
                            file.count() < file.rows() || file.file().data().length() < SMALL_FILE_BYTES)
                    .toList();
            if (changed.isEmpty()) {
                return new Revision(WriteResult.NONE, List.of(), target::requireUnchanged);
            }
            WriteResult rewritten = merger.write(changed, layout.settings(), workspace.files());
            Map<String, Long> tallies = new HashMap<>(rewritten.tallies());
            tallies.put("rows replaced", outcome.replaced());
            return new Revision(
                    new WriteResult(rewritten.rowsRead(), rewritten.files(), tallies),
                    changed.stream()
                            .map(file -> file.file().data().path().getName())
                            .toList(),
                    target::requireUnchanged);
        }
    }
}
