package io.ladle.transfer.increment;

import io.ladle.database.Snapshot;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a run will deliver, and the point in time at which it reads them.
 *
 * @param position the state to record with the claim
 * @param column the check column, if there is one
 */
public record SelectedRows(
        Position position,
        Portion portion,
        Scope scope,
        Snapshot snapshot,
        @Nullable String column) {

    /** Whether an increment has found nothing new. */
    public boolean isEmpty() {
        return column != null && portion.from().equals(portion.to());
    }
}
