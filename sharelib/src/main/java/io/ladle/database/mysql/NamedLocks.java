package io.ladle.database.mysql;

import io.ladle.database.Locks;
import io.ladle.database.jdbc.Session;
import io.ladle.row.ErrorCode;
import io.ladle.row.TransientException;
import java.sql.SQLException;
import java.time.Duration;

/** The server's named locks. Their names are one space for all databases, and hold at most 64 characters. */
record NamedLocks(Session session, String database) implements Locks {
    private static final String NAME = "CONCAT('ladle.', LEFT(SHA2(CONCAT(?, '.', ?), 256), 48))";

    @Override
    public boolean tryLock(String name) throws SQLException {
        return acquire(name, 0);
    }

    /** Waits until the lock is free. */
    void lock(String name) throws SQLException {
        if (!acquire(name, Duration.ofDays(1).toSeconds())) {
            throw new TransientException(
                    ErrorCode.BUSY, "Another export into " + database + "." + name + " has not ended.");
        }
    }

    private boolean acquire(String name, long seconds) throws SQLException {
        return session.list("SELECT GET_LOCK(" + NAME + ", " + seconds + ")", row -> row.getInt(1) == 1, database, name)
                .get(0);
    }

    @Override
    public void unlock(String name) throws SQLException {
        session.strings("SELECT RELEASE_LOCK(" + NAME + ")", database, name);
    }
}
