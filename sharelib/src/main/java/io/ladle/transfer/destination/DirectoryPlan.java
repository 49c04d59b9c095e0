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
        DirectoryTarget.Placement placement = placement(load);
        return DirectoryLoad.run(placement, load, target.run(), directory -> {
            WriteResult written = directory.write(directory.drafts());
            Set<String> superseded = load.isRefresh() && load.isChunk() ? everything() : directory.ownEarlierFiles();
            // Another run may have changed the directory since it was last looked at.
            directory.commit(written, WriteResult.NONE, superseded, () -> requireSuitable(load, placement));
        });
    }

    /**
     * Refuses files that a reader would have to read differently from the dataset's others.
     *
     * @param placed where they go
     * @param leaving files there that the load takes away
     */
    public void requireFit(Load load, Path placed, Set<String> leaving) throws IOException {
        Set<Path> going = load.isChunk()
                ? Set.of(placed)
                : leaving.stream().map(name -> Volume.child(placed, name)).collect(Collectors.toSet());
        DatasetMark last = load.state().keepsPosition() ? load.state().newest().dataset() : null;
        new SchemaRule(layout(), last, target.run().conf()).verify(going);
    }

    private DirectoryTarget.Placement placement(Load load) throws IOException {
        DirectoryTarget.Placement placement = target.place(load);
        requireSuitable(load, placement);
        return placement;
    }

    private void requireSuitable(Load load, DirectoryTarget.Placement placement) throws IOException {
        if (load.isRefresh() || layout().mode() == WriteMode.REPLACE) {
            ReplacementGuard.requireOneDataset(target.volume(), layout().target());
        } else if (load.isChunk() || layout().mode() == WriteMode.APPEND) {
            requireFit(load, placement.layout().target(), placement.own().present());
        }
    }

    private Set<String> everything() throws IOException {
        return DirectoryCommit.contents(target.volume(), layout().target()).stream()
                .map(entry -> entry.getPath().getName())
                .collect(Collectors.toSet());
    }
}
