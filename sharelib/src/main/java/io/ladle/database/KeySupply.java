package io.ladle.database;

import org.jspecify.annotations.Nullable;

/**
 * What a database shows any reader about where a table's keys come from.
 *
 * @param storage a name that changes when the table is truncated, rewritten or made anew; empty if there is none
 * @param nextKey the one that the next row will get, if that is known
 */
public record KeySupply(String storage, @Nullable Long nextKey) {
    public static final KeySupply UNKNOWN = new KeySupply("", null);
}
