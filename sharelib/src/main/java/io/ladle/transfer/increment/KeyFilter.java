package io.ladle.transfer.increment;

import io.ladle.row.Schema;
import io.ladle.state.PairList;

/**
 * Keeps the rows whose integer keys lie in some runs.
 *
 * @param runs the first and the last key of each, sorted
 */
record KeyFilter(Schema schema, String column, PairList runs) implements RowFilter {

    @Override
    public int size() {
        return runs.size();
    }

    @Override
    public Pass start() {
        int index = schema.names().indexOf(column);
        return (batch, row) -> KeyRuns.contain(runs, KeyRuns.keyAt(batch, row, index));
    }
}
