package io.ladle.state;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a state knows of the rows behind its cursor, so that it can tell one that has arrived late.
 *
 * @param runs how many have changed it
 * @param column the check column
 * @param filter a digest of the query and the conditions
 * @param logOffset no row on record was committed further on in the server's log; 0 if that is not known
 * @param watchedFrom rows below this key were old at the first run, and get no bucket; null if none were
 * @param buckets in order of key, with that of the rows without a key first
 * @param gaps the side file with the integer keys that had no row, outside the buckets
 */
public record Account(
        long runs,
        String column,
        String filter,
        long logOffset,
        @Nullable String watchedFrom,
        Recipe recipe,
        List<Bucket> buckets,
        String gaps,
        @Nullable Witnesses witnesses) {

    /** Digests of the columns behind the two halves of a fingerprint. Halves with other digests cannot be compared. */
    public record Recipe(String identity, String content) {}

    /** Without what holds for one server alone. */
    Account withoutWitnesses() {
        return new Account(runs, column, filter, 0, watchedFrom, recipe, buckets, gaps, null);
    }

    List<String> files() {
        return Stream.concat(Stream.of(gaps), buckets.stream().map(Bucket::file))
                .toList();
    }
}
