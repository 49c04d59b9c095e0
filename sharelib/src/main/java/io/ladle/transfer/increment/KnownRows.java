package io.ladle.transfer.increment;

import io.ladle.state.PairList;

/**
 * The fingerprints that a bucket has on record. Both lists are sorted.
 *
 * @param standing the rows that were there at the last look
 * @param gone those that had been there before. One may come back, as when it meets a filter again.
 */
record KnownRows(PairList standing, PairList gone) {

    /** A content hash is odd, so a side file marks a row that has gone by an even one. */
    static KnownRows read(PairList stored) {
        KnownRows rows = new KnownRows(new PairList(), new PairList());
        for (int index = 0; index < stored.size(); index++) {
            long content = stored.second(index);
            if (content == Fingerprint.ANY_CONTENT || (content & 1) == 1) {
                rows.standing.add(stored.first(index), content);
            } else {
                rows.gone.add(stored.first(index), content | 1);
            }
        }
        return rows;
    }

    PairList stored() {
        PairList marked = new PairList();
        for (int index = 0; index < gone.size(); index++) {
            marked.add(gone.first(index), gone.second(index) & ~1L);
        }
        return PairList.merge(standing, marked);
    }

    PairList all() {
        return PairList.merge(standing, gone);
    }
}
