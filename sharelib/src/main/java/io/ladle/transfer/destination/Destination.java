package io.ladle.transfer.destination;

import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import java.io.IOException;

/** Where an import lands, as the user named it: a directory, or a table that a catalog keeps in one. */
public interface Destination {
    /** Decides how the rows are laid out. It changes nothing. */
    LoadPlan plan(Extract extract, Run run) throws IOException;
}
