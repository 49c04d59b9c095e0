package io.ladle.transfer.exporting.publish;

import io.ladle.database.Database;
import io.ladle.database.Transactions;
import io.ladle.row.ErrorCode;
import io.ladle.row.LadleException;
import io.ladle.row.Schema;
import io.ladle.row.TransientException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits, and if the answer is lost, finds out what it was. Nothing that follows a commit may fail the run. */
record Commit(Order order, Database database, Receipts receipts) {
    private static final Logger LOG = LoggerFactory.getLogger(Commit.class);
    private static final int ASKINGS = 8;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

    void run(Schema loaded) throws IOException {
        try {
            database.connection().commit();
        } catch (SQLException e) {
            LadleException error = database.explain(e);
            database.abort();
            resolve(error);
            order.run().note("The connection was lost during the commit, which had succeeded.");
            afterwards(() -> order.connector().uncancellable().use(other -> advanceIdentities(other, loaded)));
            return;
        }
        afterwards(() -> advanceIdentities(database, loaded));
    }

    /** Returns only if the transaction is known to have committed. */
    private void resolve(LadleException error) throws IOException {
        Transactions.Fate fate = Transactions.Fate.STILL_OPEN;
        for (int asked = 0; asked < ASKINGS && fate == Transactions.Fate.STILL_OPEN; asked++) {
            LockSupport.parkNanos(FIRST_PAUSE.toNanos() << asked);
            try {
                fate = order.connector().uncancellable().use(receipts::fate);
            } catch (LadleException e) {
                error.addSuppressed(e);
            }
        }
        LOG.info(
                "Recovering from a failed commit to {}: the transaction is {}",
                order.target().name(),
                fate);
        if (fate == Transactions.Fate.ROLLED_BACK) {
            receipts.settle(fate);
            throw error;
        }
        if (fate != Transactions.Fate.COMMITTED) {
            String problem = "The connection was lost during the commit, and Ladle could not learn whether "
                    + order.target().name() + " has the rows. " + error.getMessage();
            if (order.run().identity().canRecur() && receipts instanceof TableReceipts) {
                throw new TransientException(
                        ErrorCode.OUTCOME_UNKNOWN,
                        problem + "\nA retry finds out from the receipt, and loads nothing twice.",
                        error);
            }
            throw new OutcomeUnknownException(
                    problem + "\nIt has all of them or none. Look before you run the export again.", error);
        }
    }

    private interface Step {
        Object run() throws IOException, SQLException;
    }

    private void afterwards(Step advancing) {
        try {
            receipts.settle(Transactions.Fate.COMMITTED);
        } catch (IOException e) {
            order.run().note("The rows are committed, but their receipt could not be completed: " + e.getMessage());
        }
        try {
            advancing.run();
        } catch (IOException | SQLException | LadleException e) {
            order.run()
                    .note("The rows are committed, but " + order.target().name()
                            + " may number a new row like one of them, as its sequence could not be advanced: "
                            + e.getMessage());
        }
    }

    private Database advanceIdentities(Database through, Schema loaded) throws SQLException {
        if (loaded.names().stream().anyMatch(order.target().table().identityColumns()::contains)) {
            through.publisher().changes().advanceIdentities(order.target().table(), loaded);
            through.connection().commit();
        }
        return through;
    }
}
