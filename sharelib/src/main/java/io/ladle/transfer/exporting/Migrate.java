package io.ladle.transfer.exporting;

import io.ladle.database.Database;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.Schema;
import io.ladle.row.TransientException;
import io.ladle.row.UsageException;
import io.ladle.store.Digests;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.exporting.load.Locator;
import io.ladle.transfer.exporting.load.Rejects;
import io.ladle.transfer.exporting.publish.Change;
import io.ladle.transfer.exporting.publish.Migration;
import io.ladle.transfer.exporting.publish.Order;
import io.ladle.transfer.exporting.publish.Publication;
import io.ladle.transfer.exporting.publish.Published;
import io.ladle.transfer.exporting.publish.Target;
import io.ladle.transfer.exporting.publish.Totals;
import io.ladle.transfer.exporting.stage.Ownership;
import io.ladle.transfer.exporting.stage.StageName;
import io.ladle.transfer.exporting.stage.StageRecord;
import io.ladle.transfer.exporting.stage.Stages;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes or discards the rows that an export staged. A failure to publish them leaves them waiting. */
public record Migrate(MigrateRequest request, Run run, Connector connector) {
    private static final Logger LOG = LoggerFactory.getLogger(Migrate.class);

    /**
     * What is there under a name.
     *
     * @param record none for a table that someone else has filled, or for a role without a receipt table
     */
    private record Found(
            Table target, StageName name, Stages stages, Optional<StageRecord> record, List<TableName> tables) {}

    private interface Step {
        Report with(Database database, Found found) throws IOException, SQLException;
    }

    public Report publish() throws IOException {
        return owning(this::publish);
    }

    public Report discard() throws IOException {
        if (request.staged() == null && request.stagingTable() == null) {
            // The export of a workflow's error path reported no name. Whatever waits is another run's.
            return connector.use(database -> {
                TableName target = database.catalog().table(request.table()).name();
                new Stages(database, target)
                        .waiting()
                        .forEach(name -> run.note("Rows wait under --staged " + name + "."));
                return Summary.ofDiscarded(target, 0);
            });
        }
        return owning((database, found) -> Summary.ofDiscarded(found.target().name(), discard(database, found)));
    }

    /** What {@link #publish} or {@link #discard} would act on. */
    public Report explain() throws IOException {
        return connector.use(database -> {
            Found found = find(database, request.staged());
            return Summary.ofWaiting(found.target().name(), count(database, found), change(found));
        });
    }

    private Report owning(Step step) throws IOException {
        return connector.use(guard -> {
            Found seen = find(guard, request.staged());
            Stages.sweep(guard, seen.target().name(), run);
            Ownership ownership = new Ownership(guard, seen.target().name(), seen.name(), "the staged rows");
            try (ownership) {
                return connector.use(database -> step.with(database, find(database, seen.name())));
            }
        });
    }

    private Found find(Database database, @Nullable StageName given) throws IOException, SQLException {
        Table target = database.catalog().table(request.table());
        List<TableName> named = request.stagingTable() == null
                ? List.of()
                : List.of(ExportPlan.userTable(database, request.stagingTable(), target)
                        .name());
        Stages stages = new Stages(database, target.name());
        StageName name =
                given != null ? given : named.isEmpty() ? only(stages.waiting()) : StageName.ofUserTable(named.get(0));
        if (!named.isEmpty() && !name.equals(StageName.ofUserTable(named.get(0)))) {
            throw new UsageException("--staged and --staging-table name different rows.");
        }
        Optional<StageRecord> record = stages.read(name);
        if (record.isPresent() && !record.get().target().equals(target.name().toString())) {
            throw new FailureException(
                    "These rows were staged for " + record.get().target() + ", and not for " + target.name() + ".");
        }
        return new Found(
                target, name, stages, record, record.map(StageRecord::tables).orElse(named));
    }

    /** With none, a name under which nothing is found. */
    private static StageName only(List<StageName> waiting) {
        if (waiting.size() > 1) {
            throw new FailureException("Several exports have rows waiting. Pick one of " + waiting + " with --staged.");
        }
        return waiting.isEmpty() ? StageName.fresh() : waiting.get(0);
    }

    private Change change(Found found) {
        return request.change()
                .or(() -> found.record().map(StageRecord::change))
                .orElse(Change.INSERT);
    }

    private static long count(Database database, Found found) throws SQLException {
        long rows = 0;
        for (TableName name : found.tables()) {
            Optional<Table> table = database.catalog().find(name);
            if (table.isPresent()) {
                rows += database.publisher()
                        .staging()
                        .count(StagedRows.all(List.of(table.get()), table.get().schema()));
            }
        }
        return rows;
    }

    private Report publish(Database database, Found found) throws IOException, SQLException {
        if (found.record().isPresent() && !found.record().get().isWaiting()) {
            throw new FailureException(
                    found.record().get().phase() == StageRecord.Phase.PUBLISHED
                            ? "The export that staged these rows has published them, and did not get to remove them."
                                    + " Drop them with \"ladle migrate --discard\"."
                            : "The export that was staging these rows did not finish. Run it again.");
        }
        Change change = change(found);
        if (change.mode() == Change.Mode.REPLACE
                && found.record().filter(StageRecord::isEmptyByAccident).isPresent()) {
            throw new FailureException(
                    ErrorCode.INPUT_EMPTY,
                    "No rows were staged, and --replace would empty the target. Their input had no _SUCCESS, or every"
                            + " row was rejected. Drop them with \"ladle migrate --discard\", and stage again.");
        }
        Order order = new Order(
                run,
                connector,
                Target.table(database, request.table(), change, request.policy()),
                change,
                request.policy(),
                found.name().text(),
                // Publishing empties the table, so rows that nothing describes are new ones.
                found.record().map(StageRecord::fingerprint).orElseGet(Digests::unique));
        Summary summary =
                new Summary(order, found.record().map(StageRecord::bytes).orElse(0L), "from staged rows");
        Publication publication = new Publication(order, database);
        long expected = found.record().isPresent() ? found.record().get().rows() : count(database, found);
        if (found.record().isEmpty() && expected == 0) {
            return summary.of(nothingWaits(publication, found, change));
        }
        Optional<Published> earlier = publication.earlier();
        if (earlier.isPresent()) {
            discard(database, found);
            return summary.of(earlier.get());
        }
        StagedRows rows = rows(database, found, change);
        Locator locator = Locator.inTables(database.publisher().staging(), rows);
        Published published = publication.publish(
                granularity -> new Migration(order, database, rows)
                        .apply(expected, granularity, new Rejects(order.policy().rejectLimits(), locator)),
                () -> {
                    if (found.name().isUserTable()) {
                        empty(database, rows.tables().get(0), expected);
                    }
                    found.stages().forget(found.name());
                });
        try {
            // The connection that published may have been lost during its commit.
            connector.uncancellable().use(other -> {
                new Stages(other, found.target().name()).drop(found.name(), List.of());
                return other;
            });
        } catch (IOException | LadleException e) {
            run.note("The staging tables are left behind, for a later export to drop.");
        }
        return summary.of(published);
    }

    private Published nothingWaits(Publication publication, Found found, Change change)
            throws IOException, SQLException {
        Optional<Published> earlier =
                publication.last(input -> input.equals(found.name().text())
                        || (request.staged() == null && found.tables().isEmpty()));
        if (earlier.isEmpty() && (found.tables().isEmpty() || change.mode() == Change.Mode.REPLACE)) {
            throw new FailureException("No staged rows wait for "
                    + found.target().name() + ". They were published or discarded, or never staged.");
        }
        return earlier.orElse(new Published(Totals.NONE, Published.When.NOW));
    }

    private StagedRows rows(Database database, Found found, Change change) throws SQLException {
        List<Table> tables = found.stages().find(found.tables());
        Table first = tables.get(0);
        List<String> names = request.columns().isEmpty()
                ? found.record()
                        .map(StageRecord::columns)
                        .orElse(ExportPlan.writable(ExportPlan.loadable(first, found.target()))
                                .names())
                : request.columns();
        Schema columns = first.schema().select(names);
        if (!change.hasSql()) {
            Migration.checkColumns(database.sink(), first, columns, found.target());
        }
        return StagedRows.all(tables, columns);
    }

    /** Empties a user's staging table inside the publishing transaction, unless rows have come that were not published. */
    static void empty(Database database, Table staging, long published) throws SQLException {
        if (database.publisher().changes().deleteAll(staging) > published) {
            throw new TransientException("Someone added rows to " + staging.name() + " while it was being published."
                    + " The target is unchanged.");
        }
    }

    private static long discard(Database database, Found found) throws SQLException {
        long rows = count(database, found);
        if (found.name().isUserTable()) {
            for (Table table : found.stages().find(found.tables())) {
                database.publisher().changes().deleteAll(table);
            }
        }
        found.stages().forget(found.name());
        database.connection().commit();
        LOG.info("Discarded {} rows that were staged as {}", rows, found.name());
        found.stages().drop(found.name(), List.of());
        return rows;
    }
}
