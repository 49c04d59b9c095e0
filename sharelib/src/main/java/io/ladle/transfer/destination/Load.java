package io.ladle.transfer.destination;

import io.ladle.state.Delivery;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import io.ladle.state.StateLog;
import io.ladle.state.Work;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.WriteResult;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one run hands to its destination.
 *
 * @param position the state to record with the claim
 * @param keys the span of the check column, if there is one
 * @param earlier what this run has delivered before, which the new files replace
 * @param temporaryRoot where to work, instead of in or beside the target
 */
public record Load(
        StateLog state,
        Work work,
        Extent extent,
        Position position,
        Portion portion,
        Manifest.@Nullable KeyRange keys,
        Manifest.Provenance provenance,
        @Nullable Delivery earlier,
        @Nullable Path temporaryRoot,
        Copier rows) {
    /** How the rows stand to those that were delivered before. */
    public enum Extent {
        /** They are what the flags and the state ask for. */
        NEXT,
        /** They are all there are, and take the place of the files and the position together. */
        FULL_REFRESH
    }

    /** Reads the rows and writes them into drafts. */
    public interface Copier {
        WriteResult copy(Layout layout, Drafts drafts) throws IOException, SQLException;
    }

    public boolean isRefresh() {
        return extent == Extent.FULL_REFRESH;
    }

    boolean isChunk() {
        return portion.chunk() > 0;
    }
}
