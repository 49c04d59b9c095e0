package io.ladle.transfer.importing;

import io.ladle.database.Catalog;
import io.ladle.database.Database;
import io.ladle.database.Estimate;
import io.ladle.database.ReceiptTable;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Names;
import io.ladle.row.UsageException;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Execution;
import io.ladle.transfer.Progress;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.exporting.stage.StageName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Imports the tables of a schema while one connection holds a snapshot for all of them. Small tables go several at
 * once with one reader each, on connections that stay open. Large ones then go one by one, with all the readers.
 */
public final class AllTables {
    private static final long LARGEST_SMALL_TABLE = 32L << 20;
    private static final int USUAL_AT_ONCE = 4;
    private static final long HEAP_PER_TABLE = 48L << 20;

    private final Connector connector;
    private final List<String> excluded;
    private final Requests requests;
    private final Run run;
    private final TableResults results;

    /** Says what to do with one table. */
    public interface Requests {
        ImportRequest of(RowSource rows) throws IOException;
    }

    private interface Step {
        Report take(ImportRequest request, Run run, Database database) throws IOException, SQLException;
    }

    private record Item(String table, ImportRequest request) {}

    public AllTables(Connector connector, List<String> excluded, Requests requests, Run run) {
        this.connector = connector;
        this.excluded = excluded;
        this.requests = requests;
        this.run = run;
        this.results = new TableResults(run);
    }

    public Report run() throws IOException {
        return results.done(connector.use(holder -> forEachTable(holder, Importer::run)));
    }

    public Report dryRun() throws IOException {
        return results.plan(connector.use(holder -> forEachTable(holder, Importer::dryRun)));
    }

    private Snapshot forEachTable(Database holder, Step step) throws IOException, SQLException {
        List<Table> tables = tables(holder);
        Snapshot snapshot = snapshot(holder, tables);
        Queue<Item> small = new ConcurrentLinkedQueue<>();
        Queue<Item> large = new ConcurrentLinkedQueue<>();
        for (Table table : tables) {
            ImportRequest named = requests.of(RowSource.ofTable(table.name().name()));
            // The bare name gives the directory. Only the quoted one is sure to find this table again.
            ImportRequest request = new ImportRequest(
                    named.connector(),
                    RowSource.ofTable(holder.syntax().quote(table.name())),
                    named.destination(),
                    null,
                    named.extent(),
                    named.temporaryRoot(),
                    snapshot.isShared() ? snapshot : null);
            Estimate size = holder.source().estimate(Selection.of(table));
            (size.bytes() > LARGEST_SMALL_TABLE ? large : small)
                    .add(new Item(table.name().name(), request));
        }
        if (!snapshot.isShared()) {
            holder.connection().rollback();
        }
        workSideBySide(small, step);
        new Worker(large, step, run.execution()).work();
        run.cancellation().check();
        return snapshot;
    }

    private List<Table> tables(Database holder) throws SQLException {
        List<TableName> all = holder.catalog().tables().stream()
                .filter(name -> !isLadlesOwn(name))
                .toList();
        List<String> names = all.stream().map(TableName::name).toList();
        List<String> left = new ArrayList<>();
        for (String typed : excluded) {
            Optional<String> name = Names.find("table", typed, names);
            if (name.isPresent()) {
                left.add(name.get());
            } else {
                requireLeftOutAnyway(holder.catalog(), typed, names);
            }
        }
        if (all.isEmpty()) {
            throw new FailureException(
                    ErrorCode.NO_SUCH_TABLE, "The schema has no tables. Name another one with --schema.");
        }
        List<Table> tables = new ArrayList<>();
        for (TableName name : all) {
            if (!left.contains(name.name())) {
                holder.catalog()
                        .find(name)
                        .ifPresentOrElse(
                                tables::add,
                                () -> results.failed(
                                        name.name(),
                                        new FailureException(
                                                ErrorCode.NO_SUCH_TABLE, "It is gone, or has no columns.")));
            }
        }
        return tables;
    }

    private static boolean isLadlesOwn(TableName name) {
        return name.name().equalsIgnoreCase(ReceiptTable.TABLE)
                || StageName.owning(name).isPresent();
    }

    /** A view may be excluded, though it would not be imported. After a typing error, the table that was meant would be. */
    private static void requireLeftOutAnyway(Catalog catalog, String typed, List<String> names) throws SQLException {
        if (isLadlesOwn(new TableName("", typed))) {
            return;
        }
        TableName found;
        try {
            found = catalog.table(typed).name();
        } catch (FailureException e) {
            throw new UsageException(
                    ErrorCode.NO_SUCH_TABLE,
                    "--exclude-tables names " + typed + ", and there is no such table."
                            + Names.suggestion(typed, names),
                    e);
        }
        if (names.contains(found.name())) {
            throw new UsageException(
                    "--exclude-tables takes bare names. Give " + found.name() + " in place of " + typed + ".");
        }
        if (catalog.isReadWithItsParent(found)) {
            throw new UsageException("The rows of " + typed
                    + " are imported with its parent's. Exclude the parent, and import it with a --where.");
        }
    }

    /** A table that cannot be read fails the snapshot of all, so it is found and left out. */
    private Snapshot snapshot(Database holder, List<Table> tables) throws SQLException {
        try {
            return holder.source().snapshot(tables.stream().map(Selection::of).toList());
        } catch (SQLException someTable) {
            for (Table table : List.copyOf(tables)) {
                run.cancellation().check();
                try {
                    holder.source().snapshot(List.of(Selection.of(table)));
                } catch (SQLException e) {
                    results.failed(table.name().name(), holder.explain(e));
                    tables.remove(table);
                }
            }
            return holder.source().snapshot(tables.stream().map(Selection::of).toList());
        }
    }

    /** The user's cap on connections and limits per second hold for the tables together. */
    private void workSideBySide(Queue<Item> items, Step step) {
        Execution all = run.execution();
        long affordable = Math.min(items.size(), Runtime.getRuntime().maxMemory() / HEAP_PER_TABLE);
        int workers = (int) Math.max(1, Math.min(affordable, Objects.requireNonNullElse(all.mappers(), USUAL_AT_ONCE)));
        Execution each = new Execution(
                all.runOn(),
                1,
                all.jobName(),
                share(all.rowsPerSecond(), workers),
                share(all.bytesPerSecond(), workers),
                all.needsCounters());
        ExecutorService pool = Executors.newFixedThreadPool(workers);
        try {
            CompletableFuture<?>[] working = new CompletableFuture<?>[workers];
            for (int worker = 0; worker < workers; worker++) {
                working[worker] = CompletableFuture.runAsync(new Worker(items, step, each)::work, pool);
            }
            CompletableFuture.allOf(working).join();
        } finally {
            pool.shutdown();
        }
    }

    private static long share(long limit, int workers) {
        return (limit + workers - 1) / workers;
    }

    /** Takes tables from a queue, on one connection. A failure may leave that in any state, so it then gets a new one. */
    private final class Worker {
        private final Queue<Item> items;
        private final Step step;
        private final Execution execution;
        private @Nullable Item current;

        Worker(Queue<Item> items, Step step, Execution execution) {
            this.items = items;
            this.step = step;
            this.execution = execution;
        }

        void work() {
            while (!run.cancellation().isCancelled() && (current = items.poll()) != null) {
                try {
                    current.request().connector().use(this::untilFailure);
                } catch (IOException | RuntimeException | OutOfMemoryError e) {
                    results.failed(Objects.requireNonNull(current).table(), e);
                }
            }
        }

        private Worker untilFailure(Database database) throws IOException, SQLException {
            for (; current != null; current = items.poll()) {
                Run one = run.with(execution).with(new Progress());
                Report report = step.take(current.request(), one, database);
                database.connection().rollback();
                results.succeeded(current.table(), report);
            }
            return this;
        }
    }
}
