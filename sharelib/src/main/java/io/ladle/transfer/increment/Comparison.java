package io.ladle.transfer.increment;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.state.Cursor;
import io.ladle.state.PairList;
import io.ladle.state.Span;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A bucket's rows in the database, held against those on record.
 *
 * @param late the rows that are owed
 * @param known the record from now on; null if it stays as it is
 */
record Comparison(PairList late, @Nullable KnownRows known) {
    /** The bucket of the rows without a key never ends, so it must forget some time. */
    private static final int MOST_GONE_WITHOUT_KEY = 100_000;

    static Comparison of(Look look, Span span, Cursor cursor, KnownRows known, PairList present)
            throws SQLException, IOException {
        Fingerprint fingerprint = look.fingerprint();
        PairList all = known.all();
        PairList unknown = present.minus(all);
        PairList absent = all.minus(present);
        PairList late = unknown;
        if (!unknown.isEmpty() && !fingerprint.isKeyed() && !fingerprint.changesCount()) {
            // Behind the cursor, a value that has as many rows as before has had updates.
            LongPredicate isOpen = look.openIdentities(span, cursor);
            LongPredicate isOwed = identity -> isOpen.test(identity)
                    || present.count(identity) != known.standing().count(identity);
            late = unknown.filter(isOwed);
            PairList updated = unknown.minus(late);
            absent = absent.minus(known.standing().minus(present).filter(identity -> updated.count(identity) > 0));
        } else if (!unknown.isEmpty() && !fingerprint.isKeyed() && !look.merges()) {
            requireSteady(look, known.standing(), present, unknown);
        }

        if (fingerprint.changesCount()) {
            // A change back to an earlier version is a change too, so a version that may have been replaced is
            // forgotten.
            boolean forgets = look.merges() || !span.hasKeys();
            absent = absent.filter(identity -> !forgets && unknown.count(identity) == 0);
        } else if (!span.hasKeys() && absent.size() > MOST_GONE_WITHOUT_KEY) {
            absent = new PairList();
        }
        KnownRows next = fingerprint.content().isEmpty()
                ? new KnownRows(PairList.merge(present, absent), new PairList())
                : new KnownRows(present, absent);
        boolean isSame = next.standing().size() == known.standing().size()
                && next.gone().size() == known.gone().size()
                && next.standing().minus(known.standing()).isEmpty();
        return new Comparison(late, isSame ? null : next);
    }

    /** After a change of the imported columns, only a greater number of rows shows that an identity has new ones. */
    static Comparison byCount(KnownRows known, PairList present) {
        return new Comparison(
                present.filter(
                        identity -> present.count(identity) > known.standing().count(identity)),
                new KnownRows(present, new PairList()));
    }

    /** Otherwise each run would add the whole look-back to the target again. */
    private static void requireSteady(Look look, PairList before, PairList present, PairList unknown) {
        PairList changed = unknown.filter(identity -> before.count(identity) > 0);
        boolean spansValues = !changed.isEmpty() && changed.count(changed.first(0)) < changed.size();
        if (spansValues && unknown.size() == present.size() && look.isUnsteady()) {
            throw new FailureException(
                    ErrorCode.UNSTEADY_COLUMN,
                    "Every row of the query differs from the last run, and a column seems to be computed from the clock"
                            + " or by chance, so nothing tells which rows have changed. Select such a value as a column of"
                            + " its own, as in \"now() AS loaded\", or pass --merge-key.");
        }
    }
}
