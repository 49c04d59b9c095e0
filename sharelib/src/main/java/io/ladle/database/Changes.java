package io.ladle.database;

import io.ladle.row.Schema;
import java.sql.SQLException;

/** Set-based changes to a target. Unless a method says otherwise, it runs inside the open transaction and no DDL. */
public interface Changes {
    /** Stands for the staged rows in the user's own SQL. */
    String STAGING = "$STAGING";

    boolean isEmpty(Table table) throws SQLException;

    /** Makes other exports that update or replace this target wait for the end of the open transaction. */
    void excludeOtherExports(Table target) throws SQLException;

    /** It follows a view or a parent to the tables that hold its rows. */
    Cascades cascades(Table target) throws SQLException;

    /** Makes all who change this target wait for the end of the open transaction, where the database can. */
    default void excludeWriters(Table target) throws SQLException {}

    /** A sentence on what would keep {@link #cascades} from reporting {@link Cascades.Hidden#POSSIBLY}. */
    String howToShowForeignKeys();

    /**
     * Readies a target for an upsert that replaces its rows. It deletes those whose key is not staged, and gives the
     * others what an insert would and an update does not.
     *
     * @return false if the delete cascaded to a row whose key is staged
     */
    boolean keepOnly(Table target, StagedRows rows, Match match) throws SQLException;

    long deleteAll(Table table) throws SQLException;

    /** Returns the database's count. Identity columns take the values that were staged. */
    long insert(Table target, StagedRows rows) throws SQLException;

    /**
     * Updates the rows that match, and inserts or counts the others.
     *
     * @param count how many staged rows there are; no two of them share a key
     */
    Tally merge(Table target, StagedRows rows, long count, Match match) throws SQLException;

    /**
     * Whether {@link #merge} is sure to show rows that share a key after all: by refusing a row, or by counting fewer
     * inserted and updated rows than there are.
     */
    default boolean mergeShowsRepeatedKeys(Table target, StagedRows rows, Match match) {
        return false;
    }

    /** Runs the user's statements. */
    SqlCounts run(String sql, StagedRows rows) throws SQLException;

    /**
     * Does before the commit what {@link #advanceIdentities} does after it, where that needs no DDL. It refuses inserted
     * values that a sequence beyond this role's reach would hand out again.
     */
    default void advanceSequences(Table target, Schema loaded, long inserted) throws SQLException {}

    /**
     * Makes the database number new rows above the values that were loaded into these columns. It is called after the
     * commit, so it may run DDL, and the caller commits again.
     */
    void advanceIdentities(Table target, Schema loaded) throws SQLException;
}
