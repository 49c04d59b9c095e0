package io.ladle.transfer.importing;

import io.ladle.state.Delivery;
import io.ladle.transfer.Run;
import java.io.IOException;

/** Where an import lands: a directory, or a table that a catalog keeps in one. */
public interface Destination {
    /** Decides how the rows are laid out in files. It changes nothing. */
    Layout plan(Extract extract, Run run) throws IOException;

    /** Follows the publication of the files. A retry calls it again for files that are published already. */
    default void register(Layout layout, Delivery delivery, Run run) throws IOException {}
}
