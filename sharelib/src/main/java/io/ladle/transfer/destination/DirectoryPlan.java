package io.ladle.transfer.destination;

import io.ladle.state.DatasetMark;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Layout.WriteMode;
import io.ladle.transfer.dataset.commit.DirectoryCommit;
import io.ladle.transfer.dataset.write.WriteResult;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** Loads a plain directory, whose files one rule holds to one schema. */
public record DirectoryPlan(DirectoryTarget target) implements DirectoryBackedPlan {
    @Override
    public Layout place(Load load) throws IOException {
        return placement(load).layout();
    }

    @Override
    public LoadResult load(Load load) throws IOException, SQLException {
        return DirectoryLoad.run(placement(load), load, target.run(), directory -> {
            if (load.isRefresh()) {
                WriteResult written = directory.write(directory.drafts());
                directory.commit(written, WriteResult.NONE, load.isChunk() ? everything() : Set.of(), this::guard);
                return;
            }
            requireFit(load, directory, directory.ownEarlierFiles());
            directory.commit(directory.write(directory.drafts()), WriteResult.NONE, directory.ownEarlierFiles(), () -> {
                if (layout().mode() == WriteMode.REPLACE) {
                    guard();
                } else if (layout().mode() == WriteMode.APPEND) {
                    // A run beside this one may have made the directory meanwhile.
                    requireFit(load, directory, directory.ownEarlierFiles());
                }
            });
        });
    }

    /**
     * Refuses files that a reader would have to read differently from the dataset's others.
     *
     * @param leaving files that the load takes away
     */
    public void requireFit(Load load, DirectoryLoad directory, Set<String> leaving) throws IOException {
        if (load.isChunk() || layout().mode() == WriteMode.APPEND) {
            Path placed = directory.layout().target();
            Set<Path> going = load.isChunk()
                    ? Set.of(placed)
                    : leaving.stream().map(name -> Volume.child(placed, name)).collect(Collectors.toSet());
            DatasetMark last =
                    load.state().keepsPosition() ? load.state().newest().dataset() : null;
            new SchemaRule(layout(), directory.drafts(), last, target.run().conf()).verify(going);
        }
    }

    private DirectoryTarget.Placement placement(Load load) throws IOException {
        DirectoryTarget.Placement placement = target.place(load);
        if (load.isRefresh() || layout().mode() == WriteMode.REPLACE) {
            guard();
        }
        return placement;
    }

    private void guard() throws IOException {
        ReplacementGuard.requireOneDataset(target.volume(), layout().target());
    }

    private Set<String> everything() throws IOException {
        return DirectoryCommit.contents(target.volume(), layout().target()).stream()
                .map(entry -> entry.getPath().getName())
                .collect(Collectors.toSet());
    }
}
