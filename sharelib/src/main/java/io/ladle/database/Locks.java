package io.ladle.database;

import java.sql.SQLException;

/**
 * Named locks that end with their connection, and so tell a live run from a dead one. A connection holds one at a time,
 * and does nothing else meanwhile, so a lock may live in an open transaction.
 */
public interface Locks {
    /**
     * Does not wait.
     *
     * @param name at most 40 ASCII characters
     * @return false if another connection holds the lock
     */
    boolean tryLock(String name) throws SQLException;

    void unlock(String name) throws SQLException;
}
