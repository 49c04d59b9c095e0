package io.ladle.database.postgresql;

import io.ladle.database.jdbc.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.util.PSQLException;

/**
 * Ends a connection whose server has hung, and leaves a slow one alone. When one read or write has lasted a whole
 * timeout, it asks the server, on a second connection, what the first is doing.
 */
final class Watchdog implements Runnable {
    /** A backend that waits for us while we wait for it has lost the network between. */
    private static final String WAITS_FOR_CLIENT = """
            SELECT 1 FROM pg_stat_activity a
            WHERE pid = %s AND usename = session_user AND datname = current_database()
              AND (state LIKE 'idle%%' OR row_to_json(a) ->> 'wait_event' IN ('ClientRead', 'ClientWrite'))""";

    private final WatchedSocket line;
    private final int backend;
    private final Duration timeout;
    private final Session.Work<Session> secondConnection;

    Watchdog(WatchedSocket line, int backend, Duration timeout, Session.Work<Session> secondConnection) {
        this.line = line;
        this.backend = backend;
        this.timeout = timeout;
        this.secondConnection = secondConnection;
    }

    /** Runs until the line closes or the thread is interrupted. */
    @Override
    public void run() {
        try {
            while (!line.isClosed()) {
                long wait = line.currentWait();
                Thread.sleep(timeout.toMillis());
                if (stillIn(wait) && !serverIsWorking() && stillIn(wait)) {
                    line.giveUp("timed out: the server sent nothing for over " + timeout.toSeconds()
                            + " s, and showed no sign of working on the statement");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean stillIn(long wait) {
        return wait != 0 && wait == line.currentWait();
    }

    private boolean serverIsWorking() {
        try (Session probe = secondConnection.run()) {
            return probe.strings(WAITS_FOR_CLIENT.formatted(backend)).isEmpty();
        } catch (SQLException e) {
            // A refusal, such as for too many connections, is an answer too.
            return e instanceof PSQLException answer && answer.getServerErrorMessage() != null;
        }
    }
}
