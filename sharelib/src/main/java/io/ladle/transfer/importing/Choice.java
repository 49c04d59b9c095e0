package io.ladle.transfer.importing;

import io.ladle.database.Snapshot;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a run will deliver, and the point in time at which it reads them.
 *
 * @param position the state to record with the claim
 * @param column the check column, if there is one
 * @param isRepeat whether this run has delivered the same portion before
 */
record Choice(
        Position position,
        Portion portion,
        Scope scope,
        Snapshot snapshot,
        @Nullable String column,
        boolean isRepeat) {

    /** Whether an increment has found nothing new. */
    boolean isEmpty() {
        return column != null && portion.from().equals(portion.to());
    }
}
