package io.ladle.database.postgresql;

import io.ladle.database.Locks;
import io.ladle.database.jdbc.Session;
import java.sql.SQLException;

/** Locks of a transaction, since behind a pooler one of the session would pass to someone else. */
record AdvisoryLocks(Session session, Server server) implements Locks {
    /** The number of the lock whose name is the parameter. */
    static final String NUMBER = "hashtext('ladle'), hashtext(?)";

    @Override
    public boolean tryLock(String name) throws SQLException {
        // An import need not wait for this transaction as for a writer.
        session.execute("SET LOCAL application_name = '" + LocalSettings.READER + "'"
                + (server.isAtLeast(906) ? "; SET LOCAL idle_in_transaction_session_timeout = 0" : ""));
        boolean locked = session.list(
                        "SELECT pg_try_advisory_xact_lock(" + NUMBER + ")", row -> row.getBoolean(1), name)
                .get(0);
        if (!locked) {
            session.connection().rollback();
        }
        return locked;
    }

    @Override
    public void unlock(String name) throws SQLException {
        session.connection().rollback();
    }
}
