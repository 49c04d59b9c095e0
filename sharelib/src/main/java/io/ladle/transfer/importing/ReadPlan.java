package io.ladle.transfer.importing;

import io.ladle.database.Database;
import io.ladle.database.Estimate;
import io.ladle.database.Selection;
import io.ladle.database.Shares;
import io.ladle.database.Snapshot;
import io.ladle.database.Source;
import io.ladle.database.Splitting;
import io.ladle.row.FailureException;
import io.ladle.row.TransientException;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.RowNames;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WriteSpec;
import io.ladle.transfer.importing.ImportTask.Piece;
import io.ladle.transfer.increment.Scope;
import io.ladle.transfer.task.Job;
import io.ladle.transfer.task.Runner;
import io.ladle.transfer.task.Task;
import io.ladle.transfer.task.ThreadRunner;
import io.ladle.transfer.task.YarnRunner;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * Who reads which rows, and where.
 *
 * @param database the planner's connection, which holds the snapshot
 * @param method how the rows were divided, for the summary
 */
record ReadPlan(
        Database database,
        Snapshot snapshot,
        Scope scope,
        List<List<Piece>> shares,
        String method,
        Estimate estimate,
        Runner runner) {

    /** A few HDFS blocks: large enough to be cheap for the NameNode, small enough for a gzip file to be one task. */
    private static final long LARGEST_FILE = 512L << 20;

    private static final int PING_SECONDS = 60;

    static ReadPlan of(Database database, Snapshot snapshot, Scope scope, RowSource rows, Path target, Run run)
            throws SQLException {
        Source source = database.source();
        Selection body = scope.body();
        Estimate estimate = body == null ? new Estimate(0, 0) : source.estimate(body);
        Runner runner = scope.staysInProcess() ? new ThreadRunner(run) : Runner.choose(run, estimate.bytes(), target);
        int readers = runner.tasksFor(estimate.bytes());
        if (!(runner instanceof YarnRunner)) {
            readers = Math.min(readers, estimate.readersThatFit());
        }

        List<List<Piece>> shares = new ArrayList<>();
        shares.add(new ArrayList<>());
        String method = "one reader";
        for (Scope.Part part : scope.parts()) {
            int most = part.isDivisible() ? readers : 1;
            Splitting splitting =
                    new Splitting(most, rows.splitBy(), rows.boundaryQuery(), scope.keyRange(), scope.cuts(most));
            Shares divided = source.split(part.selection(), snapshot, splitting);
            if (part.isDivisible() && divided.queries().size() >= shares.size()) {
                method = divided.method();
            }
            for (int share = 0; share < divided.queries().size(); share++) {
                if (share == shares.size()) {
                    shares.add(new ArrayList<>());
                }
                for (String query : divided.queries().get(share)) {
                    shares.get(share).add(new Piece(query, part.filter()));
                }
            }
        }
        return new ReadPlan(database, snapshot, scope, shares, method, estimate, runner);
    }

    /** Such as "2 threads, ctid ranges under one snapshot". */
    String describe() {
        return runner.describe(shares.size()) + ", " + method;
    }

    /** Writes the rows into drafts, and checks that none went missing on the way. */
    WriteResult execute(ImportRequest request, Extract extract, Layout layout, Drafts drafts, Run run)
            throws IOException, SQLException {
        scope.saveSideFiles();
        long largestFile = run.conf()
                .getLong(Importer.LARGEST_FILE, run.execution().mappers() == null ? LARGEST_FILE : Long.MAX_VALUE);
        List<ImportTask> tasks = shares.stream()
                .map(pieces -> new ImportTask(
                        pieces,
                        snapshot,
                        new RowNames(extract.schema(), extract.selectedKey()),
                        new WriteSpec(layout, drafts, largestFile)))
                .toList();
        boolean alone = tasks.size() == 1 && runner instanceof ThreadRunner;
        run.progress().expectRows(estimate.rows());
        WriteResult output = WriteResult.sum(runner.run(new Job<>(
                "ladle import " + extract.label(),
                alone ? List.of(onOwnConnection(tasks.get(0), run)) : tasks,
                request.connector().settings(),
                List.of(drafts.directory()))));

        // Its locks are what kept a TRUNCATE from emptying the table under the readers.
        if (!alone && snapshot.isShared() && !database.connection().isValid(PING_SECONDS)) {
            throw new TransientException("The connection that held the snapshot was lost, so nothing was published.");
        }
        if (output.rowsRead() != output.rowsWritten()) {
            throw new FailureException("Read " + output.rowsRead() + " rows but wrote " + output.rowsWritten()
                    + ", so nothing was published.");
        }
        return output;
    }

    /** Saves a lone reader a second login. */
    private Task<WriteResult> onOwnConnection(ImportTask task, Run run) {
        return context -> Connector.explaining(database, run.cancellation(), own -> task.copy(own, context));
    }
}
