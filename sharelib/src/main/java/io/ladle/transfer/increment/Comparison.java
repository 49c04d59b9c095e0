package io.ladle.transfer.increment;

import io.ladle.state.PairList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The fingerprints of some rows at two times. Both lists are sorted, and so is each result.
 *
 * @param earlier those on record
 * @param present those in the database
 */
record Comparison(PairList earlier, PairList present) {

    /** The rows of one identity, as ranges of indexes into both lists. */
    private record Group(int earlierStart, int earlierEnd, int presentStart, int presentEnd) {
        int earlierRows() {
            return earlierEnd - earlierStart;
        }

        int presentRows() {
            return presentEnd - presentStart;
        }
    }

    private interface Rows {
        void add(int presentIndex, boolean isOnRecord);
    }

    /** The rows that are not on record with their present content. */
    PairList newOrChanged() {
        return unknownIn(group -> true);
    }

    /**
     * The rows of identities that have gained rows. Where one of those has changed as well, nothing tells it from the new
     * ones, so it is among them.
     */
    PairList added() {
        return unknownIn(group -> group.presentRows() > group.earlierRows());
    }

    /** The rows on record that are still there, as they were. */
    PairList unchanged() {
        PairList rows = new PairList();
        forEachGroup(group -> match(group, (index, isOnRecord) -> copyIf(isOnRecord, index, rows)));
        return rows;
    }

    /** The rows on record as they are now: each that has gone makes room for an unknown one of its identity. */
    PairList unchangedOrUpdated() {
        PairList rows = new PairList();
        forEachGroup(group -> {
            int[] room = {group.earlierRows()};
            match(group, (index, isOnRecord) -> room[0] -= isOnRecord ? 1 : 0);
            match(group, (index, isOnRecord) -> copyIf(isOnRecord || room[0]-- > 0, index, rows));
        });
        return rows;
    }

    /** Whether more than so many identities are on both sides and no row is the same, as when a column shows the clock. */
    boolean differsThroughout(int identities) {
        int[] shared = {0};
        forEachGroup(group -> shared[0] += group.earlierRows() > 0 ? 1 : 0);
        return shared[0] > identities && unchanged().isEmpty();
    }

    /** The earlier rows, each with any content where they are all the rows of their identity. */
    PairList earlierByIdentity() {
        PairList rows = new PairList();
        forEachGroup(group -> {
            boolean isWhole = group.earlierRows() == group.presentRows();
            for (int index = group.earlierStart(); index < group.earlierEnd(); index++) {
                rows.add(earlier.first(index), isWhole ? Fingerprint.ANY_CONTENT : earlier.second(index));
            }
        });
        return rows;
    }

    private PairList unknownIn(Predicate<Group> chosen) {
        PairList rows = new PairList();
        forEachGroup(group -> {
            if (chosen.test(group)) {
                match(group, (index, isOnRecord) -> copyIf(!isOnRecord, index, rows));
            }
        });
        return rows;
    }

    private void copyIf(boolean wanted, int presentIndex, PairList rows) {
        if (wanted) {
            rows.add(present.first(presentIndex), present.second(presentIndex));
        }
    }

    /** Goes through the identities that are present. */
    private void forEachGroup(Consumer<Group> action) {
        int earlierStart = 0;
        int start = 0;
        while (start < present.size()) {
            long identity = present.first(start);
            while (earlierStart < earlier.size() && earlier.first(earlierStart) < identity) {
                earlierStart++;
            }
            Group group =
                    new Group(earlierStart, earlier.skip(earlierStart, identity), start, present.skip(start, identity));
            action.accept(group);
            start = group.presentEnd();
        }
    }

    /** Each row on record stands for one present row, since a table with no key can hold the same row twice. */
    private void match(Group group, Rows rows) {
        int next = group.earlierStart();
        for (int index = group.presentStart(); index < group.presentEnd(); index++) {
            while (next < group.earlierEnd() && earlier.second(next) < present.second(index)) {
                next++;
            }
            boolean isOnRecord = next < group.earlierEnd() && earlier.second(next) == present.second(index);
            if (isOnRecord) {
                next++;
            }
            rows.add(index, isOnRecord);
        }
    }
}
