package io.ladle.transfer.exporting.publish;

import io.ladle.database.Database;
import io.ladle.database.ReceiptTable;
import io.ladle.database.Secrets;
import io.ladle.database.Transactions;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.Schema;
import io.ladle.row.TransientException;
import io.ladle.store.Digests;
import io.ladle.store.RecordLog;
import io.ladle.store.Volume;
import io.ladle.transfer.Report;
import io.ladle.transfer.exporting.load.Granularity;
import io.ladle.transfer.exporting.load.Rejects;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one transaction that changes a target, with the receipt that keeps it from happening twice. */
public final class Publication {
    private static final Logger LOG = LoggerFactory.getLogger(Publication.class);

    private final Order order;
    private final Database database;
    private final Receipts receipts;

    /** What the transaction has done to the target. */
    public record Applied(Totals totals, Rejects rejects, Schema columns) {}

    /** The transaction's last statements, such as those that empty a staging table. */
    public interface Closing {
        void run() throws SQLException;
    }

    /** It may create the table of receipts, and so ends the open transaction. */
    public Publication(Order order, Database database) throws IOException, SQLException {
        this.order = order;
        this.database = database;
        ReceiptTable receiptTable =
                database.publisher().receiptTable(order.target().name());
        receipts = receiptTable.prepare()
                ? new TableReceipts(
                        receiptTable, order.target().name(), order.run().identity())
                : new FileReceipts(
                        database.publisher().transactions(),
                        order.run().identity().canRecur() ? log() : null);
    }

    private RecordLog log() throws IOException {
        Configuration conf = order.run().conf();
        Path home = order.policy().state();
        if (home == null) {
            home = new Path(Volume.of(new Path("."), conf).fileSystem().getHomeDirectory(), ".ladle/receipts");
        }
        String name = Digests.of(
                order.run().identity().id(),
                Secrets.maskAsParsed(order.connector().settings().url()),
                order.target().name().toString());
        return new RecordLog(new Path(home, name), conf);
    }

    /** What this piece of work last published, if it came from such a place, whatever that place held then. */
    public Optional<Published> last(Predicate<String> input) throws IOException, SQLException {
        return receipts.latest()
                .map(Receipts.Earlier::receipt)
                .filter(receipt -> input.test(receipt.input()))
                .map(receipt -> new Published(receipt.totals(), Published.When.EARLIER));
    }

    /**
     * Tells a retry and a rerun from new work. It must come before {@link #publish}.
     *
     * @return empty if there is work to do
     * @throws FailureException if only the user can say whether there is
     */
    public Optional<Published> earlier() throws IOException, SQLException {
        Optional<Receipts.Earlier> latest = order.run().identity().canRecur() ? receipts.latest() : Optional.empty();
        if (latest.isEmpty()) {
            return Optional.empty();
        }
        Receipt receipt = latest.get().receipt();
        boolean certain = latest.get().fate() == Transactions.Fate.COMMITTED;
        boolean sameInput = receipt.fingerprint().equals(fingerprint());
        LOG.info(
                "Found the receipt of the run {} for {}, written at {}: {}",
                receipt.run().id(),
                receipt.target(),
                receipt.time(),
                latest.get().fate());
        if (certain && sameInput && receipt.run().equals(order.run().identity())) {
            return Optional.of(new Published(receipt.totals(), Published.When.EARLIER));
        }
        if (order.policy().onRerun() == Policy.OnRerun.SKIP && !wasEmptied()) {
            if (!sameInput) {
                order.run()
                        .note("The input has changed since " + receipt.time()
                                + ", and --on-rerun skip leaves it unloaded.");
            }
            return Optional.of(new Published(receipt.totals(), Published.When.SKIPPED));
        }
        if (order.policy().onRerun() == Policy.OnRerun.LOAD
                || order.change().isRepeatable()
                || receipt.totals().rows() == 0
                || wasEmptied()) {
            return Optional.empty();
        }
        throw new FailureException(
                whyRefused(certain, sameInput),
                "This run " + (certain ? "exported " : "may or may not have committed ")
                        + Report.count(receipt.totals().rows(), "row") + " to " + receipt.target() + " at "
                        + receipt.time()
                        + (sameInput ? "" : ", and its input or its flags have changed since")
                        + ". Pass --on-rerun load to add the input's rows now, or --on-rerun skip to leave the target as it is.");
    }

    private static ErrorCode whyRefused(boolean certain, boolean sameInput) {
        if (!certain) {
            return ErrorCode.OUTCOME_UNKNOWN;
        }
        return sameInput ? ErrorCode.RERUN : ErrorCode.RUN_ID_REUSED;
    }

    private boolean wasEmptied() throws SQLException {
        return order.target().kind() != Target.Kind.PROCEDURE
                && database.publisher().changes().isEmpty(order.target().table());
    }

    private String fingerprint() {
        return Digests.of(
                order.fingerprint(), order.change().toString(), order.change().sql());
    }

    public Published publish(Granularity.Attempt<Applied> work, Closing closing) throws IOException, SQLException {
        Granularity.Attempt<Applied> attempt = granularity -> {
            if (order.change().mode() == Change.Mode.REPLACE) {
                database.publisher().transactions().beginReplacement();
            }
            return work.with(granularity);
        };
        Applied applied;
        try {
            // A second try would find the rows of the first still there.
            applied = order.target().kind() == Target.Kind.NON_ATOMIC_TABLE
                    ? attempt.with(Granularity.IN_BULK)
                    : Granularity.asNeeded(database, attempt);
        } catch (FailureException e) {
            // The rows that were in the way may be those of a twin: another launcher attempt that is still alive.
            return overtaken(e);
        }
        Replacement.requireRows(order, applied.totals().rows(), applied.rejects());
        if (order.target().kind() != Target.Kind.PROCEDURE) {
            database.publisher()
                    .changes()
                    .advanceSequences(
                            order.target().table(),
                            applied.columns(),
                            applied.totals().tally().inserted());
        }
        String rejectDirectory =
                order.rejectDirectory(applied.rejects()).map(Path::toString).orElse("");
        Totals totals = applied.totals().withRejectDirectory(rejectDirectory);
        Receipt receipt = new Receipt(
                order.run().identity(),
                order.target().name().toString(),
                order.input(),
                fingerprint(),
                Instant.now().toString(),
                totals);
        if (!receipts.record(receipt)) {
            LOG.info("Fenced out of {}: another attempt has written the receipt", receipt.target());
            return overtaken(new TransientException(
                    ErrorCode.BUSY, "Another attempt of this run was publishing at the same moment."));
        }
        try {
            order.setAside(applied.rejects());
            closing.run();
            order.run().cancellation().check();
        } catch (IOException | SQLException | RuntimeException e) {
            receipts.settle(Transactions.Fate.ROLLED_BACK);
            throw e;
        }
        new Commit(order, database, receipts).run(applied.columns());
        LOG.info(
                "Committed {} rows to {} as the run {}",
                totals.rows(),
                receipt.target(),
                receipt.run().id());
        return new Published(totals, Published.When.NOW);
    }

    private Published overtaken(LadleException otherwise) throws IOException {
        Optional<Published> twin = Optional.empty();
        try {
            database.connection().rollback();
            twin = earlier().filter(published -> published.when() == Published.When.EARLIER);
        } catch (SQLException | FailureException e) {
            otherwise.addSuppressed(
                    new FailureException(order.connector().settings().scrub(String.valueOf(e.getMessage()))));
        }
        return twin.orElseThrow(() -> otherwise);
    }
}
