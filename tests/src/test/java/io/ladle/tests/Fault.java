package io.ladle.tests;

import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Cluster;
import io.ladle.sandbox.Workflow;
import io.ladle.testing.PostgresServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;

/** Something that goes wrong while an action is moving rows. */
enum Fault {
    KILL_MAP_TASK,
    KILL_MASTER,
    KILL_LAUNCHER,
    KILL_WORKFLOW,
    CUT_CONNECTION,
    CRASH_DATABASE,
    EXHAUST_QUOTA;

    static final String SESSIONS =
            "pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()";

    /** What a fault can reach. */
    record Target(Cluster cluster, PostgresServer server, Scene scene, Workflow workflow) {}

    boolean needsYarn() {
        return this == KILL_MAP_TASK || this == KILL_MASTER;
    }

    void strike(Target target) throws Exception {
        switch (this) {
            case KILL_MAP_TASK -> kill(target.cluster(), "YarnChild");
            case KILL_MASTER -> kill(target.cluster(), "MRAppMaster");
            case KILL_LAUNCHER -> kill(target.cluster(), "LauncherAM");
            case KILL_WORKFLOW -> target.workflow().kill();
            case CUT_CONNECTION ->
                target.scene()
                        .database
                        .execute("SELECT pg_terminate_backend(pid) FROM (SELECT pid FROM " + SESSIONS
                                + " ORDER BY random() LIMIT 1) one");
            case CRASH_DATABASE -> {
                target.server().crash();
                target.server().resume();
            }
            case EXHAUST_QUOTA -> setQuota(target, 1);
        }
    }

    /** What an operator would do before a rerun. */
    void mend(Target target) throws IOException {
        if (this == EXHAUST_QUOTA) {
            setQuota(target, HdfsConstants.QUOTA_RESET);
        }
    }

    private static void setQuota(Target target, long names) throws IOException {
        target.cluster()
                .hdfs()
                .fileSystem()
                .setQuota(new Path(target.scene().directory), names, HdfsConstants.QUOTA_DONT_SET);
    }

    /** Ends one of the sandbox's containers, as a failing node would. */
    static void kill(Cluster cluster, String mainClass) {
        // Planning a chunk uses COPY too, so a test may get here before the job has started.
        await().atMost(Duration.ofMinutes(2))
                .until(() -> container(cluster, mainClass), Optional::isPresent)
                .orElseThrow()
                .destroyForcibly();
    }

    private static Optional<ProcessHandle> container(Cluster cluster, String mainClass) {
        return cluster.sandbox()
                .process()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> process.info().commandLine().orElse("").contains(mainClass))
                .findFirst();
    }
}
