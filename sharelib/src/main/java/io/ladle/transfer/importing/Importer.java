package io.ladle.transfer.importing;

import io.ladle.database.Database;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import io.ladle.state.Delivery;
import io.ladle.state.PublishedFiles;
import io.ladle.state.RunReceipts;
import io.ladle.state.StateLog;
import io.ladle.state.StateRecord;
import io.ladle.store.Journal;
import io.ladle.store.Volume;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Layout.WriteMode;
import io.ladle.transfer.increment.Increment;
import io.ladle.transfer.increment.RowSelector;
import io.ladle.transfer.increment.SelectedRows;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Runs an import: finishes what an earlier run left, works out what this one owes, and has that delivered. */
public final class Importer {
    /** The property for the size in bytes past which a new file is started, even under {@code -m}. */
    public static final String LARGEST_FILE = "ladle.largest.file.bytes";

    private final ImportRequest request;
    private final Run run;
    private final Database database;
    private final Extract extract;
    private final Layout layout;
    private final Volume volume;
    private final StateLog stateLog;
    private final ImportReport report;

    private Importer(ImportRequest request, Run run, Database database) throws IOException, SQLException {
        this.request = request;
        this.run = run;
        this.database = database;
        extract = request.rows().resolve(database);
        // Other imports would take an open transaction for a writer's, and wait for it.
        database.connection().rollback();
        layout = request.destination().plan(extract, run);
        volume = Volume.of(layout.target(), run.conf());
        stateLog = openLedger(request.increment(), extract, layout.target(), run);
        report = new ImportReport(extract, request.increment());
    }

    public static Report run(ImportRequest request, Run run) throws IOException {
        return request.connector().use(database -> run(request, run, database));
    }

    static Report run(ImportRequest request, Run run, Database database) throws IOException, SQLException {
        return new Importer(request, run, database).run();
    }

    /** Describes what {@link #run} would do, and changes nothing. */
    public static Report dryRun(ImportRequest request, Run run) throws IOException {
        return request.connector().use(database -> dryRun(request, run, database));
    }

    static Report dryRun(ImportRequest request, Run run, Database database) throws IOException, SQLException {
        return new Importer(request, run, database).describe();
    }

    private Report run() throws IOException, SQLException {
        stateLog.settle();
        Journal.recover(volume, layout.target());
        Delivery last = stateLog.newest().delivery();
        if (last != null
                && stateLog.newest().event() == StateRecord.Event.DONE
                && !last.run().equals(run.identity())) {
            request.destination().catchUp(last, run);
        }
        Delivery earlier = stateLog.deliveredBy(run.identity().id()).orElse(null);
        PublishedFiles own = earlier == null ? PublishedFiles.NONE : PublishedFiles.of(earlier, volume);
        if (earlier != null && earlier.run().equals(run.identity()) && own.areAllThere()) {
            request.destination().register(layout, earlier, run);
            return report.doneBefore(earlier);
        }

        if (request.destination().replacesByKey()) {
            own = PublishedFiles.NONE;
        }
        SelectedRows choice = choose(earlier);
        if (choice.isEmpty() && (isChunked() || volume.exists(layout.target()))) {
            return report.nothingNew(choice.portion());
        }
        Layout placed = place(choice, own, earlier != null);
        ReadPlan plan = plan(choice);
        Shipment shipment = new Shipment(request, run, extract, placed, stateLog);
        Shipment.Result result = shipment.deliver(choice, earlier != null, plan, own.present());
        request.destination().register(layout, result.delivery(), run);
        return report.done(result, plan);
    }

    private Report describe() throws IOException, SQLException {
        SelectedRows choice = choose(null);
        return report.plan(choice.portion(), place(choice, PublishedFiles.NONE, false), plan(choice));
    }

    private SelectedRows choose(@Nullable Delivery earlier) throws IOException, SQLException {
        RowSelector selector = new RowSelector(
                database, extract, request.snapshot(), layout.settings().rules().zone(), run);
        Increment increment = request.increment();
        if (increment == null) {
            return selector.all();
        }
        return earlier == null
                ? selector.next(increment, stateLog)
                : selector.again(increment, stateLog, earlier.portion());
    }

    private ReadPlan plan(SelectedRows choice) throws SQLException {
        return ReadPlan.of(database, choice.snapshot(), choice.scope(), request.rows(), layout.target(), run);
    }

    /** A repeated delivery displaces its own earlier files, and nobody else's. */
    private Layout place(SelectedRows choice, PublishedFiles own, boolean repeat) throws IOException {
        if (isChunked()) {
            Path chunk = new Path(layout.target(), "chunk=" + choice.portion().chunk());
            if (!repeat && volume.exists(chunk)) {
                stateLog.requireCurrent();
                throw new FailureException(
                        chunk + " exists, but the state " + stateLog + " does not know it. If the state"
                                + " was lost, set it again with \"ladle state set\". Otherwise move that directory away.");
            }
            return layout.at(chunk, repeat ? WriteMode.REPLACE : WriteMode.CREATE);
        }
        if (layout.mode() == WriteMode.APPEND && !own.lookalikes().isEmpty()) {
            throw new FailureException(
                    "This run appended " + String.join(", ", own.lookalikes()) + " to " + layout.target()
                            + " before, and those files have been written again since. Delete them if they are copies of this"
                            + " run's; otherwise use another --run-id.");
        }
        if (layout.mode() == WriteMode.CREATE && volume.exists(layout.target())) {
            boolean onlyOwn = volume.list(layout.target()).stream()
                    .allMatch(entry -> Volume.isHidden(entry.getPath())
                            || own.present().contains(entry.getPath().getName()));
            if (!repeat || !onlyOwn) {
                throw FilePublisher.alreadyExists(layout.target());
            }
            return layout.at(layout.target(), WriteMode.REPLACE);
        }
        return layout;
    }

    private boolean isChunked() {
        Increment increment = request.increment();
        return increment != null && increment.mode().isChunked();
    }

    private static StateLog openLedger(@Nullable Increment increment, Extract extract, Path target, Run run)
            throws IOException {
        Path state = increment == null ? null : increment.state();
        if (state == null) {
            String start = increment == null ? "" : Objects.requireNonNullElse(increment.start(), "");
            String work = String.join("\n", extract.identity(), target.toString(), start);
            return RunReceipts.open(run.identity(), work, run.conf());
        }
        if (Volume.isWithin(state, target) || Volume.isWithin(target, state)) {
            throw new UsageException("--state and the target must lie apart, so that deleting one spares the other.");
        }
        return StateLog.open(state, run.conf());
    }
}
