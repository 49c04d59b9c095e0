package io.ladle.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds staged rows that share a key, as the database compares keys. A key with a NULL in it equals no other. */
public interface RepeatedKeys {
    /**
     * Two rows with one key and different values.
     *
     * @param key its values, as the driver prints them
     * @param ordinals those of the two rows; none if the rows have none
     */
    record Conflict(List<String> key, List<Long> ordinals) {}

    /** The quick question, which comes first. */
    boolean exist(StagedRows rows, List<String> keys) throws SQLException;

    Optional<Conflict> conflict(StagedRows rows, List<String> keys) throws SQLException;

    /** Of each key's rows, deletes all but the one with the greatest ordinal. Returns how many went. */
    long keepLast(StagedRows rows, List<String> keys) throws SQLException;
}
