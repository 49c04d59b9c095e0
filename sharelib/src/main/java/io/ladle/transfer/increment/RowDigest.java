package io.ladle.transfer.increment;

import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import io.ladle.store.Digests;
import java.util.List;

/** Sixty-four bits that stand for some columns of a row. States store them, so the recipe never changes. */
final class RowDigest {
    private final int[] columns;

    RowDigest(Schema schema, List<String> names) {
        if (!schema.names().containsAll(names)) {
            throw new FailureException("The state tells the last imported rows from new ones by the columns " + names
                    + ". Import once more with those columns, or move past them with \"ladle state set\".");
        }
        columns = names.stream().mapToInt(schema.names()::indexOf).toArray();
    }

    long of(RowBatch batch, int row) {
        String[] values = new String[columns.length];
        for (int index = 0; index < columns.length; index++) {
            values[index] = batch.isNull(row, columns[index]) ? "" : "=" + Values.text(batch, row, columns[index]);
        }
        return Long.parseUnsignedLong(Digests.of(values), 16);
    }
}
