package io.ladle.transfer.importing;

import io.ladle.database.Snapshot;
import io.ladle.transfer.Connector;
import io.ladle.transfer.destination.Destination;
import io.ladle.transfer.destination.Load;
import io.ladle.transfer.increment.Increment;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to import, and where to.
 *
 * @param increment null to take all the rows
 * @param temporaryRoot where to work, instead of in or beside the target
 * @param snapshot one that the caller holds open; null to take a new one
 */
public record ImportRequest(
        Connector connector,
        RowSource rows,
        Destination destination,
        @Nullable Increment increment,
        Load.Extent extent,
        @Nullable Path temporaryRoot,
        @Nullable Snapshot snapshot) {}
