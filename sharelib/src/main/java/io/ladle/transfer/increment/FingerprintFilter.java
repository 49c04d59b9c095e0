package io.ladle.transfer.increment;

import io.ladle.row.ErrorCode;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.TransientException;
import io.ladle.state.PairList;
import java.util.BitSet;

/**
 * Keeps one row for each of some fingerprints.
 *
 * @param wanted sorted; a content of {@link Fingerprint#ANY_CONTENT} matches every row of that identity
 * @param least how many must be found, since the next run could not tell that the others are still owed
 */
record FingerprintFilter(Schema schema, Fingerprint fingerprint, PairList wanted, int least) implements RowFilter {

    @Override
    public int size() {
        return wanted.size();
    }

    @Override
    public Pass start() {
        Fingerprint.Reader reader = fingerprint.in(schema);
        BitSet found = new BitSet();
        return new Pass() {
            @Override
            public boolean keeps(RowBatch batch, int row) {
                long identity = reader.identity(batch, row);
                return take(found, identity, Fingerprint.ANY_CONTENT)
                        || take(found, identity, reader.content(batch, row));
            }

            @Override
            public void end() {
                if (found.cardinality() < least) {
                    throw new TransientException(
                            ErrorCode.ROWS_CHANGED,
                            "Rows with no primary key changed while they were being read, so nothing was published."
                                    + " Try again. If that never helps, leave out the columns that differ on each read.");
                }
            }
        };
    }

    private boolean take(BitSet found, long identity, long content) {
        int index = found.nextClearBit(wanted.lowerBound(identity, content));
        boolean isWanted = index < wanted.size() && wanted.first(index) == identity && wanted.second(index) == content;
        if (isWanted) {
            found.set(index);
        }
        return isWanted;
    }
}
