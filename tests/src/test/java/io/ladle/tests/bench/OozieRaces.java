package io.ladle.tests.bench;

import static io.ladle.tests.bench.Race.USUAL_RATIO;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Cluster;
import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import io.ladle.tests.peer.SqoopPeer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One action on the sandbox, from the submission of its workflow to the end: Ladle's against Oozie's own for Sqoop. */
final class OozieRaces {
    private static final Shape LINEITEM = Shape.lineitem(3_000_000);
    private static final String WORKFLOW = """
            <workflow-app xmlns="uri:oozie:workflow:1.0" name="race">
              <global><resource-manager>${resourceManager}</resource-manager><name-node>${nameNode}</name-node></global>
              <start to="work"/>
              <action name="work">%s<ok to="end"/><error to="fail"/></action>
              <kill name="fail"><message>${wf:errorMessage('work')}</message></kill>
              <end name="end"/>
            </workflow-app>""";

    private final Venue venue;
    private Cluster cluster;

    OozieRaces(Venue venue) {
        this.venue = venue;
    }

    List<Race> races() {
        return List.of(
                new Race(
                        "oozie-small",
                        "Oozie action, import of 1,000 rows",
                        3,
                        () -> importing(Shape.lineitem(1000), 1)),
                new Race(
                        "oozie-import",
                        "Oozie action, import of 3 million rows",
                        USUAL_RATIO,
                        () -> importing(LINEITEM, 2)),
                new Race("oozie-export", "Oozie action, export of 3 million rows", USUAL_RATIO, this::exporting),
                new Race(
                        "yarn-import",
                        "The same import, kept on YARN",
                        USUAL_RATIO,
                        () -> importing(LINEITEM, 2, onYarn())),
                new Race(
                        "yarn-export",
                        "The same export, kept on YARN and so staged",
                        USUAL_RATIO,
                        () -> exporting(onYarn())));
    }

    private Race.Field importing(Shape shape, int workers, Object... ladleFlags) throws Exception {
        start();
        String table = venue.postgres().table(shape);
        List<Object> flags =
                List.of("--table", table, "--target-dir", cluster.hdfs().url("out"));
        Path copy = venue.path("out");
        Step fetch = venue.delete(copy)
                .then(() -> cluster.hdfs().fileSystem().copyToLocalFile(false, hdfs("out"), hdfs(copy.toUri()), true));
        String all = "SELECT * FROM " + table;
        return new Race.Field(
                () -> cluster.hdfs().fileSystem().delete(hdfs("out"), true),
                List.of(
                        Entrant.ladle(
                                ladle("import", flags, ladleFlags),
                                fetch.then(venue.postgres().filesHold(copy, all))),
                        Entrant.peer(
                                "Sqoop --direct",
                                sqoop("import", flags, "--direct", "--split-by", shape.splitColumn(), "-m", workers),
                                fetch.then(venue.postgres().filesHold(copy, all, "--direct"))),
                        Entrant.peer(
                                "Sqoop",
                                sqoop("import", flags, "--split-by", shape.splitColumn(), "-m", workers),
                                fetch.then(venue.postgres().filesHold(copy, all)))));
    }

    /** These rows hold no NULL, quote or boolean, so Sqoop's direct mode can read Ladle's text. */
    private Race.Field exporting(Object... ladleFlags) throws Exception {
        start();
        Warehouse postgres = venue.postgres();
        String table = postgres.table(LINEITEM);
        if (!cluster.hdfs().exists("in")) {
            ladle("import", "--table", table, "--target-dir", cluster.hdfs().url("in"))
                    .run();
        }
        List<Object> flags =
                List.of("--table", "target", "--export-dir", cluster.hdfs().url("in"));
        Step check = postgres.holds("target", "SELECT * FROM " + table);
        return new Race.Field(
                postgres.prepare("DROP TABLE IF EXISTS target", "CREATE TABLE target (" + LINEITEM.columns() + ")"),
                List.of(
                        Entrant.ladle(ladle("export", flags, ladleFlags), check),
                        Entrant.peer("Sqoop --direct", sqoop("export", flags, "--direct", "-m", 2), check)));
    }

    private void start() throws Exception {
        if (cluster == null) {
            cluster = venue.keep(Cluster.start(Checkout.find()));
            SqoopPeer.installSharelib(cluster);
            cluster.hdfs().write("password", venue.postgres().database().password());
        }
    }

    private Step ladle(String tool, Object... flags) {
        return action("<ladle xmlns='uri:oozie:ladle-action:1.0'><" + tool + "/>" + args(login(), flags) + "</ladle>");
    }

    private Step sqoop(String tool, Object... flags) {
        return action("<sqoop xmlns='uri:oozie:sqoop-action:1.0'>" + args(tool, login(), flags, "--bindir", ".")
                + "</sqoop>");
    }

    private Step action(String xml) {
        return () -> cluster.runWorkflow(WORKFLOW.formatted(xml), Map.of("oozie.use.system.libpath", "true"))
                .awaitSuccess();
    }

    private List<String> login() {
        TestDatabase database = venue.postgres().database();
        return List.of(
                "--connect",
                database.url(),
                "--username",
                database.user(),
                "--password-file",
                cluster.hdfs().url("password"));
    }

    private static List<Object> onYarn() {
        return List.of("--run-on", "yarn", "-m", 2);
    }

    private static String args(Object... words) {
        return Cli.words(words).stream().map(word -> "<arg>" + word + "</arg>").collect(Collectors.joining());
    }

    private static org.apache.hadoop.fs.Path hdfs(Object path) {
        return new org.apache.hadoop.fs.Path(path.toString());
    }
}
