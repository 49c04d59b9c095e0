package io.ladle.transfer.exporting.stage;

import io.ladle.database.Database;
import io.ladle.database.Locks;
import io.ladle.database.TableName;
import io.ladle.row.ErrorCode;
import io.ladle.row.TransientException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a stage's lock on a connection that does nothing else meanwhile, so that the lock ends if this process does. */
public final class Ownership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ownership.class);

    /** Long enough for a sweep that is looking at the lock, and for a server to notice that an owner was killed. */
    private static final int TRIES = 12;

    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Locks locks;
    private final StageName name;

    /** @param what names the rows or their table, for the error */
    public Ownership(Database database, TableName target, StageName name, String what) throws SQLException {
        this.locks = database.publisher().locks(target);
        this.name = name;
        database.connection().commit();
        for (int tries = 1; !locks.tryLock(name.text()); tries++) {
            if (tries == TRIES) {
                throw new TransientException(
                        ErrorCode.BUSY, "Another run is using " + what + ". Try again when it has finished.");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        LOG.info("Claimed {} for {}", what, target);
    }

    @Override
    public void close() {
        try {
            locks.unlock(name.text());
        } catch (SQLException e) {
            LOG.debug("The lock {} ended with its connection", name);
        }
    }
}
