package io.ladle.transfer.exporting.stage;

import io.ladle.database.BulkProgram;
import io.ladle.database.Database;
import io.ladle.database.Staging;
import io.ladle.database.Table;
import io.ladle.row.BadValueException;
import io.ladle.transfer.Report;
import io.ladle.transfer.exporting.load.Granularity;
import io.ladle.transfer.exporting.load.Loaded;
import io.ladle.transfer.exporting.load.Loader;
import io.ladle.transfer.task.Task;
import io.ladle.transfer.task.TaskContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Pipes rows into pg_bulkload, which fills a table of the attempt's own and commits whatever it has taken. */
public record BulkloadTask(Share share, Table target, String prefix, Staging.Lifetime lifetime)
        implements Task<Staged> {
    /** What a filter returns comes from no line, so it is numbered below all lines, a task after another. */
    private static final long FIRST_FILTERED = -(1L << 62);

    private static final int BITS_PER_TASK = 40;

    @Override
    public Staged run(TaskContext context) throws IOException {
        return context.connector().use(database -> {
            BulkProgram program = database.publisher().bulkProgram();
            String name = prefix + context.attempt();
            return program.filter().isPresent()
                    ? filtered(context, database, program, name)
                    : plain(context, database, program, name);
        });
    }

    private Staged plain(TaskContext context, Database database, BulkProgram program, String name)
            throws IOException, SQLException {
        Table table = database.publisher().staging().create(target, share.columns(), name, lifetime);
        database.connection().commit();
        Loader.Recipient byCopy = Loader.Recipient.staging(database, table, share.columns());
        Loader.Recipient piped = new Loader.Recipient(
                byCopy.columns(), () -> program.load(table, byCopy.columns(), lifetime, remark -> {}));
        Optional<Loaded> loaded;
        try {
            loaded = Optional.of(share.load(context, database, piped, Granularity.IN_BULK))
                    .filter(all -> all.read() == all.written() + all.rejects().size());
        } catch (BadValueException e) {
            loaded = Optional.empty();
        }
        if (loaded.isEmpty()) {
            // pg_bulkload has left rows out. Loading again without it tells which, and why.
            database.publisher().changes().deleteAll(table);
            loaded = Optional.of(share.load(context, database, byCopy, Granularity.IN_PIECES));
        }
        database.connection().commit();
        return new Staged(table.name(), loaded.get());
    }

    private Staged filtered(TaskContext context, Database database, BulkProgram program, String name)
            throws IOException, SQLException {
        Table table = program.createForFilter(target, name, lifetime);
        database.connection().commit();
        List<String> remarks = new ArrayList<>();
        Loader.Recipient piped = new Loader.Recipient(
                share.columns(), () -> program.load(table, share.columns(), lifetime, remarks::add));
        Loaded loaded = share.load(context, database, piped, Granularity.IN_BULK);
        long declined = program.completeFiltered(table, FIRST_FILTERED + ((long) share.index() << BITS_PER_TASK));
        database.connection().commit();
        long written = loaded.written() - declined;
        long dropped = loaded.read() - loaded.rejects().size() - written;
        if (declined > 0) {
            remarks.add("The filter returned NULL for " + Report.count(declined, "row") + ".");
        }
        return new Staged(
                table.name(),
                new Loaded(written, loaded.records(), loaded.rejects(), dropped, String.join(" ", remarks)));
    }
}
