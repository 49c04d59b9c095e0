package io.ladle.transfer;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.Database;
import io.ladle.database.Dialects;
import java.io.IOException;
import java.sql.SQLException;

/** Lends connections that a cancellation aborts, and whose errors come out worded for the user. */
public record Connector(ConnectionSettings settings, Cancellation cancellation) {
    /** Something to do with a connection. */
    public interface Work<T> {
        T with(Database database) throws IOException, SQLException;
    }

    /** Connects, does the work, rolls back what it did not commit, and disconnects. */
    public <T> T use(Work<T> work) throws IOException {
        cancellation.check();
        try (Database database = Dialects.open(settings)) {
            return explaining(database, cancellation, work);
        }
    }

    /** Does the work on a connection that is open already, and leaves it open. */
    public static <T> T explaining(Database database, Cancellation cancellation, Work<T> work) throws IOException {
        Cancellation.Registration registration = cancellation.onCancel(database::abort);
        try (registration) {
            return work.with(database);
        } catch (SQLException e) {
            cancellation.check();
            throw database.explain(e);
        } catch (IOException e) {
            cancellation.check();
            if (e.getCause() instanceof SQLException cause) {
                throw database.explain(cause);
            }
            throw e;
        }
    }

    /** The same database, for cleaning up after a cancellation. */
    public Connector uncancellable() {
        return new Connector(settings, new Cancellation());
    }
}
