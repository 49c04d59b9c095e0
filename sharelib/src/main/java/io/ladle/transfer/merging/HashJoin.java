package io.ladle.transfer.merging;

import io.ladle.row.FailureException;
import io.ladle.transfer.Cancellation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.io.IOUtils;

/**
 * Finds the old rows whose keys are among the new ones. New keys that fit in memory are held there. Otherwise the keys
 * of both sides are dealt into files by their hash, as often as it takes. Rows are neither moved nor sorted.
 */
record HashJoin(long memoryBytes, Path scratch, Cancellation cancellation) {
    private static final int SHARES = 64;

    /** Hears of places in ascending order. */
    interface Places {
        void add(long place) throws IOException;
    }

    void findReplaced(Keys newer, Keys older, Places replaced) throws IOException {
        find(newer, older, 1, replaced);
    }

    private void find(Keys newer, Keys older, int depth, Places replaced) throws IOException {
        cancellation.check();
        if (findsInMemory(newer, older, replaced)) {
            return;
        }
        List<KeySpill> newShares = deal(newer, depth);
        List<KeySpill> oldShares = deal(older, depth);
        List<KeySpill> found = new ArrayList<>();
        byte[] noKey = {};
        for (int share = 0; share < SHARES; share++) {
            KeySpill places = new KeySpill(scratch);
            found.add(places);
            try (KeySpill newShare = newShares.get(share);
                    KeySpill oldShare = oldShares.get(share)) {
                find(newShare, oldShare, depth + 1, place -> places.add(place, noKey, 0));
            }
        }
        interleave(found, replaced);
    }

    private boolean findsInMemory(Keys newer, Keys older, Places replaced) throws IOException {
        KeySet keys = new KeySet();
        boolean fits = newer.forEach((place, key, length) -> {
            if (!keys.add(key, length)) {
                throw new FailureException("The newer rows have the key " + FileKeys.describe(key, length)
                        + " more than once, and nothing says which row is to win. Give --merge-key columns that"
                        + " are unique together.");
            }
            return keys.bytes() <= memoryBytes || keys.size() == 1;
        });
        return fits
                && older.forEach((place, key, length) -> {
                    if (keys.contains(key, length)) {
                        replaced.add(place);
                    }
                    return true;
                });
    }

    private List<KeySpill> deal(Keys keys, int seed) throws IOException {
        List<KeySpill> shares = new ArrayList<>();
        while (shares.size() < SHARES) {
            shares.add(new KeySpill(scratch));
        }
        keys.forEach((place, key, length) -> {
            shares.get(Math.floorMod(KeySet.hash(key, 0, length, seed), SHARES)).add(place, key, length);
            return true;
        });
        return shares;
    }

    private static void interleave(List<KeySpill> ascending, Places out) throws IOException {
        List<KeySpill.Cursor> cursors = new ArrayList<>();
        PriorityQueue<KeySpill.Cursor> waiting = new PriorityQueue<>(Comparator.comparingLong(KeySpill.Cursor::place));
        try {
            for (KeySpill places : ascending) {
                KeySpill.Cursor cursor = places.open();
                cursors.add(cursor);
                if (cursor.next()) {
                    waiting.add(cursor);
                }
            }
            while (!waiting.isEmpty()) {
                KeySpill.Cursor least = waiting.remove();
                out.add(least.place());
                if (least.next()) {
                    waiting.add(least);
                }
            }
        } finally {
            cursors.forEach(IOUtils::closeStream);
            ascending.forEach(IOUtils::closeStream);
        }
    }
}
