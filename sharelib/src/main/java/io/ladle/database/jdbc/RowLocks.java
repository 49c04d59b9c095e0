package io.ladle.database.jdbc;

import io.ladle.database.Locks;
import io.ladle.database.ReceiptTable;
import java.sql.SQLException;

/**
 * For databases without named locks: an open transaction holds a row of the receipt table. A role that has no receipt table gets every
 * lock, and the counts at publishing still keep it from a wrong result.
 */
public class RowLocks implements Locks {
    private static final String KEY_PREFIX = "lock/";

    private final Session session;
    private final JdbcReceiptTable receiptTable;

    public RowLocks(Session session, JdbcReceiptTable receiptTable) {
        this.session = session;
        this.receiptTable = receiptTable;
    }

    @Override
    public boolean tryLock(String name) throws SQLException {
        if (!receiptTable.isUsable()) {
            return true;
        }
        String key = KEY_PREFIX + name;
        if (receiptTable.read(key).isEmpty() && !receiptTable.swap(key, ReceiptTable.ABSENT, "{}")) {
            session.connection().rollback();
            return false;
        }
        session.connection().commit();
        boolean locked =
                !session.strings(lockingQuery(receiptTable.table()), key).isEmpty();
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
            receiptTable.delete(KEY_PREFIX + name);
            session.connection().commit();
        } catch (SQLException e) {
            session.connection().rollback();
            if (receiptTable.isUsable()) {
                throw e;
            }
        }
    }
}
