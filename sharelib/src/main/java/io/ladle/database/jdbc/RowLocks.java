package io.ladle.database.jdbc;

import io.ladle.database.Ledger;
import io.ladle.database.Locks;
import java.sql.SQLException;

/**
 * For databases without named locks: an open transaction holds a row of the ledger. A role that has no ledger gets every
 * lock, and the counts at publishing still keep it from a wrong result.
 */
public class RowLocks implements Locks {
    private static final String KEY_PREFIX = "lock/";

    private final Session session;
    private final JdbcLedger ledger;

    public RowLocks(Session session, JdbcLedger ledger) {
        this.session = session;
        this.ledger = ledger;
    }

    @Override
    public boolean tryLock(String name) throws SQLException {
        if (!ledger.isUsable()) {
            return true;
        }
        String key = KEY_PREFIX + name;
        if (ledger.read(key).isEmpty() && !ledger.swap(key, Ledger.ABSENT, "{}")) {
            session.connection().rollback();
            return false;
        }
        session.connection().commit();
        boolean locked = !session.strings(lockingQuery(ledger.table()), key).isEmpty();
        if (!locked) {
            session.connection().rollback();
        }
        return locked;
    }

    /** Locks the row whose key is the parameter, and returns nothing if another transaction has it. */
    protected String lockingQuery(String table) {
        return "SELECT entry_key FROM " + table + " WHERE entry_key = ? FOR UPDATE SKIP LOCKED";
    }

    @Override
    public void unlock(String name) throws SQLException {
        try {
            ledger.delete(KEY_PREFIX + name);
            session.connection().commit();
        } catch (SQLException e) {
            session.connection().rollback();
            if (ledger.isUsable()) {
                throw e;
            }
        }
    }
}
