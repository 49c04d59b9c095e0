package io.ladle.transfer.importing;

import io.ladle.state.Delivery;
import io.ladle.store.Workspace;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.io.IOException;
import java.util.List;

/** Where an import lands: a directory, or a table that a catalog keeps in one. */
public interface Destination {
    /** Decides how the rows are laid out in files. It changes nothing. */
    Layout plan(Extract extract, Run run) throws IOException;

    /**
     * Precedes the reading, and may refuse it.
     *
     * @param superseded the files of this run's earlier delivery, which go as the new ones come
     */
    default void beforeWriting(Layout layout, Workspace workspace, List<String> superseded, Run run)
            throws IOException {}

    /** Precedes the publication, and may refuse it. */
    default void beforePublishing(Layout layout, List<WrittenFile> files, List<String> superseded, Run run)
            throws IOException {}

    /**
     * Makes up for what a crash kept the state's last run from registering, since the next run moves on to other rows.
     */
    default void catchUp(Delivery last, Run run) throws IOException {}

    /** Whether imported rows take the place of those with their keys, so that delivering them again does no harm. */
    default boolean replacesByKey() {
        return false;
    }

    /**
     * Decides, once the new files are written, what becomes of those that the target has.
     *
     * @param superseded the files of this run's earlier delivery
     */
    default Revision revise(Layout layout, WriteResult imported, Workspace workspace, List<String> superseded, Run run)
            throws IOException {
        return new Revision(WriteResult.NONE, superseded, () -> {});
    }

    /** Follows the publication of the files. A retry calls it again for files that are published already. */
    default void register(Layout layout, Delivery delivery, Run run) throws IOException {}
}
