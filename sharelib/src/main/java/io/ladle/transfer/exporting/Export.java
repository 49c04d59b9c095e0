package io.ladle.transfer.exporting;

import io.ladle.transfer.Connector;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.exporting.publish.Publication;
import io.ladle.transfer.exporting.publish.Published;
import io.ladle.transfer.exporting.stage.Stages;
import io.ladle.transfer.task.Runner;
import java.io.IOException;
import java.util.Optional;

/** Runs one export. */
public record Export(ExportRequest request, Run run, Connector connector) {

    public Report execute() throws IOException {
        return connector.use(database -> {
            ExportPlan plan = ExportPlan.of(request, run, connector, database);
            run.progress().expectBytes(plan.input().bytes());
            RouteChoice choice = new RouteChoice(plan, database.publisher().staging());
            Runner runner = choice.runner();
            Stages.sweep(database, plan.target().name(), run);
            Publication publication = new Publication(plan.order(), database);
            Summary summary = new Summary(plan.order(), plan.input().bytes(), "in one stream");
            Optional<Published> earlier =
                    plan.choice().ending() == StagingChoice.Ending.PUBLISH ? publication.earlier() : Optional.empty();
            if (earlier.isPresent()) {
                new StagedRoute(plan, runner).cleanUpAfterEarlierAttempt(database);
                return summary.of(earlier.get());
            }
            if (choice.isStaged()) {
                return new StagedRoute(plan, runner).run(database);
            }
            return summary.of(publication.publish(new StreamRoute(plan, database)::apply, () -> {}));
        });
    }

    /** What {@link #execute} would do. */
    public Report explain() throws IOException {
        return connector.use(database -> {
            ExportPlan plan = ExportPlan.of(request, run, connector, database);
            RouteChoice choice = new RouteChoice(plan, database.publisher().staging());
            Runner runner = choice.runner();
            String route = "in one stream";
            if (choice.isStaged()) {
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
}
