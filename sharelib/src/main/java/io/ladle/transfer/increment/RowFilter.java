package io.ladle.transfer.increment;

import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import java.io.IOException;
import java.io.Serializable;

/** Picks rows out of a query's result, where no condition in SQL could name them. */
public interface RowFilter extends Serializable {

    /** What the query must put out: the imported columns, and then any others that the filter looks at. */
    Schema schema();

    /** How many entries it carries. */
    int size();

    /** Starts on one result. */
    Pass start();

    /** Sees each row of a result once. */
    interface Pass {
        boolean keeps(RowBatch batch, int row);

        /** Follows the last row, and may refuse the result. */
        default void end() {}
    }

    /** The rows that are kept. The caller's batch may leave out the columns that were read only for the filter. */
    default RowReader apply(RowReader all) {
        Pass pass = start();
        RowBatch candidates = new RowBatch(schema());
        return new RowReader() {
            @Override
            public boolean read(RowBatch batch) throws IOException {
                batch.clear();
                while (batch.size() == 0) {
                    if (!all.read(candidates)) {
                        pass.end();
                        return false;
                    }
                    for (int row = 0; row < candidates.size(); row++) {
                        if (pass.keeps(candidates, row)) {
                            batch.addRow(candidates, row);
                        }
                    }
                }
                return true;
            }

            @Override
            public void close() throws IOException {
                all.close();
            }
        };
    }
}
