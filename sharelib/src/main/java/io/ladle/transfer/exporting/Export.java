package io.ladle.transfer.exporting;

import io.ladle.database.Staging;
import io.ladle.row.FailureException;
import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.exporting.publish.Publication;
import io.ladle.transfer.exporting.publish.Published;
import io.ladle.transfer.exporting.publish.Target;
import io.ladle.transfer.exporting.stage.Stages;
import io.ladle.transfer.task.Runner;
import io.ladle.transfer.task.ThreadRunner;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Runs one export. */
public record Export(ExportRequest request, Run run, Connector connector) {
    /** Where staged rows are slow to move, tasks save about a second in each GiB, which must pay for their start. */
    private static final long SMALLEST_WORTH_A_SLOW_MOVE = 8L << 30;

    public Report execute() throws IOException {
        return connector.use(database -> {
            ExportPlan plan = ExportPlan.of(request, run, connector, database);
            run.progress().expectBytes(plan.input().bytes());
            Staging staging = database.publisher().staging();
            Runner runner = runner(plan, staging);
            Stages.sweep(database, plan.target().name(), run);
            Publication publication = new Publication(plan.order(), database);
            Summary summary = new Summary(plan.order(), plan.input().bytes(), "in one stream");
            Optional<Published> earlier =
                    plan.choice().ending() == StagingChoice.Ending.PUBLISH ? publication.earlier() : Optional.empty();
            if (earlier.isPresent()) {
                new StagedRoute(plan, runner).cleanUpAfterEarlierAttempt(database);
                return summary.of(earlier.get());
            }
            if (wantsStaging(plan, runner, staging) && mayStage(plan, staging)) {
                return new StagedRoute(plan, runner).run(database);
            }
            return summary.of(publication.publish(new StreamRoute(plan, database)::apply, () -> {}));
        });
    }

    /** What {@link #execute} would do. */
    public Report explain() throws IOException {
        return connector.use(database -> {
            ExportPlan plan = ExportPlan.of(request, run, connector, database);
            Staging staging = database.publisher().staging();
            Runner runner = runner(plan, staging);
            String route = "in one stream";
            if (wantsStaging(plan, runner, staging)) {
                int tasks = plan.mapping()
                        .divide(runner.tasksFor(plan.input().bytes()), run.conf())
                        .size();
                route = "staged by " + runner.describe(tasks)
                        + (plan.userTable() == null
                                ? ""
                                : " in " + plan.userTable().name());
            }
            return new Summary(plan.order(), plan.input().bytes(), route).ofPlan(plan);
        });
    }

    private Runner runner(ExportPlan plan, Staging staging) {
        boolean streamIsQuicker =
                switch (staging.moveTime(plan.staged())) {
                    case FAR_SHORTER -> false;
                    case A_LITTLE_SHORTER -> plan.input().bytes() < SMALLEST_WORTH_A_SLOW_MOVE;
                    case NO_SHORTER -> true;
                };
        return streamIsQuicker && !writesRowsTwiceAnyway(plan) && !Runner.needsJob(run)
                ? new ThreadRunner(run)
                : Runner.choose(run, plan.input().bytes(), plan.input().location());
    }

    private boolean writesRowsTwiceAnyway(ExportPlan plan) {
        return plan.choice().demandsStaging()
                || plan.order().target().kind() == Target.Kind.NON_ATOMIC_TABLE
                || StreamRoute.needsScratch(request.change());
    }

    private boolean wantsStaging(ExportPlan plan, Runner runner, Staging staging) throws SQLException {
        if (plan.order().target().kind() == Target.Kind.PROCEDURE
                || plan.choice().route() == StagingChoice.Route.STREAM) {
            return false;
        }
        return plan.choice().demandsStaging()
                || !(runner instanceof ThreadRunner)
                // Every value is then known to be good before the first one reaches the target.
                || plan.order().target().kind() == Target.Kind.NON_ATOMIC_TABLE
                || (StreamRoute.needsScratch(request.change()) && !staging.canCreateForTransaction());
    }

    private boolean mayStage(ExportPlan plan, Staging staging) throws SQLException {
        if (plan.userTable() != null || staging.canCreate(plan.target())) {
            return true;
        }
        if (plan.choice().demandsStaging() || Runner.needsJob(run)) {
            throw new FailureException(
                    "Staging needs tables beside " + plan.target().name() + ", and this role cannot"
                            + " create them. Name one with --staging-table, or export in one stream with --route stream.");
        }
        return false;
    }
}
