package io.ladle.state;

import java.util.NavigableMap;

/**
 * What shows later whether a table still numbers the same rows, or has started over.
 *
 * @param storage the database's name for the table's files, if it tells
 * @param sequenceSettings those of the sequence behind the keys, if it tells
 * @param sequenceStorage its name for that sequence's file, if it tells
 * @param greatestKey the table's at the time; a key in {@code rows} above it had lost its row
 * @param columns a digest of the columns behind {@code rows}
 * @param rows a fingerprint for each of a few delivered keys, as its row was last seen
 */
public record Witnesses(
        String storage,
        String sequenceSettings,
        String sequenceStorage,
        long greatestKey,
        String columns,
        NavigableMap<Long, Long> rows) {}
