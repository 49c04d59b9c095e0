package io.ladle.state;

import java.util.NavigableMap;

/**
 * What shows later whether a table still numbers the same rows, or has started over.
 *
 * @param storage the database's name for the table's files, if it tells
 * @param greatestKey the table's at the time
 * @param columns a digest of the columns behind {@code rows}
 * @param rows a fingerprint for each of the table's least keys
 */
public record Witnesses(String storage, long greatestKey, String columns, NavigableMap<Long, Long> rows) {}
