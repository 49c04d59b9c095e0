package io.ladle.transfer.hive;

import io.ladle.hive.Metastore;
import io.ladle.state.Delivery;
import io.ladle.state.StateLog;
import io.ladle.state.StateRecord;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WrittenFile;
import io.ladle.transfer.destination.DirectoryBackedPlan;
import io.ladle.transfer.destination.DirectoryLoad;
import io.ladle.transfer.destination.DirectoryTarget;
import io.ladle.transfer.destination.Load;
import io.ladle.transfer.destination.LoadResult;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Loads a Hive table. The files are published first and registered after, so that a failed import leaves the
 * metastore's tables and partitions as they were. Each step has its own connection, since hours can lie between.
 */
record HivePlan(DirectoryTarget target, Registrar registrar) implements DirectoryBackedPlan {
    /** A crash may have kept the state's last run from registering its files, and this one moves on to other rows. */
    @Override
    public void recover(StateLog state, Load.Extent extent) throws IOException {
        target.recover(state, extent);
        Delivery last = state.newest().delivery();
        if (last != null
                && state.keepsPosition()
                && state.newest().event() == StateRecord.Event.DONE
                && !last.run().equals(target.run().identity())
                && target.holds(last)) {
            register(last);
        }
    }

    @Override
    public boolean confirm(Delivery delivery) throws IOException {
        boolean holds = target.holds(delivery);
        if (holds) {
            target.run().note(register(delivery));
        }
        return holds;
    }

    @Override
    public Layout place(Load load) throws IOException {
        return target.place(load).layout();
    }

    @Override
    public LoadResult load(Load load) throws IOException, SQLException {
        LoadResult result = DirectoryLoad.run(target.place(load), load, target.run(), directory -> {
            Layout placed = directory.layout();
            if (!placed.partitioning().hasLevels()) {
                try (Metastore metastore = connect()) {
                    registrar.admit(metastore, placed, List.of(""), directory.ownEarlierFiles());
                }
            }
            WriteResult written = directory.write(directory.drafts());
            List<String> directories = written.files().stream()
                    .map(WrittenFile::directory)
                    .distinct()
                    .toList();
            Layout whole = placed.at(directory.root(), placed.mode());
            Set<String> superseded;
            try (Metastore metastore = connect()) {
                superseded = load.isRefresh() ? registrar.partitionContents(metastore) : directory.ownEarlierFiles();
                registrar.admit(metastore, whole, directories, superseded);
                registrar.withdrawStatistics(metastore, whole, directories, superseded);
            }
            directory.commit(written, superseded);
        });
        target.run().note(register(result.delivery()));
        return result;
    }

    private String register(Delivery delivery) throws IOException {
        try (Metastore metastore = connect()) {
            return registrar.register(metastore, delivery);
        }
    }

    private Metastore connect() throws IOException {
        return registrar.target().site().connect();
    }
}
