package io.ladle.database.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Divides rows by a key so that each is in exactly one range. NULL counts as the greatest key. */
public final class KeyRanges {
    private KeyRanges() {}

    /**
     * Where to cut sorted rows into even shares, as ranks that count from 1. A share then exceeds the mean by no more
     * than the rows of one key.
     *
     * @param withKey how many of the rows have a key that is not NULL
     */
    public static long[] ranks(long rows, long withKey, int shares) {
        return LongStream.range(1, shares)
                .map(share -> Math.min(withKey, rows / shares * share + rows % shares * share / shares))
                .filter(rank -> rank > 0)
                .distinct()
                .toArray();
    }

    /**
     * One condition more than there are cuts. The first and the last range are open, and a cut ends one range in the
     * very words in which it starts the next, so it does not matter whether it is exactly some row's key.
     *
     * @param cuts constants in ascending order, each the last key of its range
     */
    public static List<String> conditions(SplitKey key, List<String> cuts) {
        List<String> conditions = new ArrayList<>();
        String above = "";
        for (String cut : cuts) {
            conditions.add(and(above, key.sql() + " <= " + cut));
            // A database can sort text in another order than it compares it in, so a range rules out all before it.
            above = and(key.hasPlainOrder() ? "" : above, key.sql() + " > " + cut);
        }
        conditions.add(key.nullable() ? above + " OR " + key.sql() + " IS NULL" : above);
        return conditions;
    }

    private static String and(String first, String second) {
        return first.isEmpty() ? second : first + " AND " + second;
    }
}
