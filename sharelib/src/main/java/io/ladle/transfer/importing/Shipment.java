package io.ladle.transfer.importing;

import io.ladle.format.FileSettings;
import io.ladle.row.TransientException;
import io.ladle.state.Delivery;
import io.ladle.state.Portion;
import io.ladle.state.StateLog;
import io.ladle.store.Volume;
import io.ladle.store.Workspace;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WrittenFile;
import io.ladle.transfer.increment.Increment;
import io.ladle.transfer.increment.SelectedRows;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Takes one portion through the stateLog's protocol: claim, write, commit, settle. */
record Shipment(ImportRequest request, Run run, Extract extract, Layout layout, StateLog stateLog) {
    record Result(Delivery delivery, Map<String, Long> tallies) {}

    /** @param superseded the files of this run's earlier delivery */
    Result deliver(SelectedRows choice, boolean repeat, ReadPlan plan, List<String> superseded)
            throws IOException, SQLException {
        Volume volume = Volume.of(layout.target(), run.conf());
        FilePublisher publisher = FilePublisher.prepare(volume, layout, request.temporaryRoot());
        Workspace workspace = publisher.workspace();
        Delivery claim = new Delivery(
                run.identity(), choice.portion(), repeat, layout.target(), workspace.root(), "", List.of());
        WriteResult output;
        try {
            stateLog.claim(choice.position(), claim);
            request.destination().beforeWriting(layout, workspace, superseded, run);
            output = plan.execute(request, extract, layout, workspace.files(), run);
            Revision revision = request.destination().revise(layout, output, workspace, superseded, run);
            output = WriteResult.sum(List.of(output, revision.rewritten()));
            makeDurable(output, workspace);
            request.destination().beforePublishing(layout, output.files(), superseded, run);
            publisher.publish(output.files(), manifest(choice, output), revision.superseded(), (commit, files) -> {
                run.cancellation().check();
                revision.precondition().check();
                stateLog.written(claim.written(commit, revision.imported(files)));
            });
        } catch (IOException | SQLException | RuntimeException | OutOfMemoryError e) {
            cleanUpAfter(e, claim, workspace);
            throw e;
        }
        Delivery delivery = Objects.requireNonNull(stateLog.newest().delivery());
        try {
            stateLog.settle();
        } catch (TransientException overtaken) {
            run.note("Another run has started on the state " + stateLog + ", and records this one as done.");
            return new Result(delivery, output.tallies());
        }
        publisher.sweep();
        return new Result(delivery, output.tallies());
    }

    /** Settling also covers a commit that went through although its answer was lost. */
    private void cleanUpAfter(Throwable failure, Delivery claim, Workspace workspace) {
        try {
            Delivery recorded = stateLog.newest().delivery();
            if (recorded != null && recorded.workspace().equals(claim.workspace())) {
                stateLog.settle();
            } else {
                workspace.delete();
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        } catch (TransientException overtaken) {
            // Being fenced makes files vanish under a run, so this is the cause of whatever it noticed first.
            overtaken.addSuppressed(failure);
            throw overtaken;
        }
    }

    /** Neither a state nor the removal of merged files may outlast a power cut that the new files did not. Other imports can simply be run again. */
    private void makeDurable(WriteResult output, Workspace workspace) throws IOException {
        Increment increment = request.increment();
        if ((increment != null && increment.state() != null)
                || request.destination().replacesByKey()) {
            for (WrittenFile file : output.files()) {
                workspace.volume().sync(new Path(workspace.files(), file.name()));
            }
        }
    }

    private @Nullable Manifest manifest(SelectedRows choice, WriteResult output) {
        if (!layout.hasManifest()) {
            return null;
        }
        FileSettings recorded = layout.format().recorded(layout.settings(), output.tallies());
        Portion portion = choice.portion();
        String column = choice.column();
        return new Manifest(
                extract.label(),
                layout.schema(),
                recorded.format(),
                recorded.options(),
                recorded.rules().zone().getId(),
                List.of(),
                column == null ? null : new Manifest.KeyRange(column, portion.startIndex(), portion.endIndex()));
    }
}
