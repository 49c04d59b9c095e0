package io.ladle.cli.oozie;

import io.ladle.cli.Invocation;
import io.ladle.cli.Ladle;
import io.ladle.cli.NativeEncoding;
import io.ladle.cli.Outcome;
import io.ladle.format.Conventions;
import io.ladle.row.LadleException;
import io.ladle.store.HdfsClients;
import io.ladle.store.RunIdentity;
import io.ladle.transfer.Errors;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.ApplicationsRequestScope;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.oozie.action.hadoop.LauncherMain;
import org.apache.oozie.action.hadoop.LocalFsOperations;

/**
 * What Oozie's launcher gives a main class, and what it expects back.
 *
 * @param settings the launcher's own configuration
 * @param conf the action's, made ready for child jobs
 */
record Launcher(Configuration settings, Configuration conf) {
    private static final String JAVA_HOME = "oozie.action.ladle.java.home";

    /** What a main class has to do. */
    interface Work {
        Outcome run() throws IOException;
    }

    /** The launcher reports an exit code or a message, never both, and no data. The executor takes this message apart. */
    private static final class Exit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Exit(Outcome outcome) {
            super(
                    "ladle exit " + outcome.exitCode() + ": [" + outcome.data().get(Outcome.ERROR_CODE) + "] "
                            + outcome.message(),
                    null,
                    false,
                    false);
        }
    }

    static Launcher load() throws IOException {
        NativeEncoding.widenStandardError();
        Configuration conf = new Configuration();
        // Set one by one, so that they win over ladle-site.xml, which is added later.
        LauncherMain.loadActionConf().forEach(setting -> conf.set(setting.getKey(), setting.getValue()));
        // Oozie finds the jobs to kill by this tag.
        append(conf, MRJobConfig.JOB_TAGS, ",", conf.get(LauncherMain.CHILD_MAPREDUCE_JOB_TAGS, ""));

        // Under Kerberos the launcher has delegation tokens and no ticket, so its jobs get those tokens.
        String tokens = System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
        if (tokens != null && UserGroupInformation.isSecurityEnabled()) {
            conf.set(MRJobConfig.MAPREDUCE_JOB_CREDENTIALS_BINARY, tokens);
        }
        Configuration settings = new LocalFsOperations().readLauncherConf();
        // A <sqoop> action has no setting of Ladle's for the JDK. Its jobs get the one that its launcher was given.
        boolean launcherChoseJava = settings.get("oozie.launcher.env", "").contains("JAVA_HOME=");
        String javaHome = conf.get(JAVA_HOME, launcherChoseJava ? System.getenv("JAVA_HOME") : null);
        if (javaHome != null) {
            conf.set(MRJobConfig.MAP_ENV + ".JAVA_HOME", javaHome);
            conf.set(MRJobConfig.REDUCE_ENV + ".JAVA_HOME", javaHome);
            conf.set(MRJobConfig.MR_AM_ENV + ".JAVA_HOME", javaHome);
            // The master's web server needs this on Java 17, and a cluster on an older Java has not set it.
            append(conf, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, " ", "--add-opens=java.base/java.lang=ALL-UNNAMED");
        }
        return new Launcher(settings, conf);
    }

    /** Does the work once no job of an earlier attempt is left. */
    Outcome run(Work work) {
        try {
            killJobsOfEarlierAttempts();
            return work.run();
        } catch (IOException | RuntimeException | LinkageError e) {
            LadleException error = Errors.explain(e);
            return Outcome.failed(error, error.getMessage(), List.of());
        }
    }

    /** The launcher learns of a failure from what the main class throws. */
    static void end(Outcome outcome) {
        if (outcome.exitCode() != 0) {
            throw new Exit(outcome);
        }
    }

    /** Runs a command line on the action's configuration. */
    Outcome call(List<String> words, Invocation.Caller caller) throws IOException {
        // <prepare> has run on the launcher's.
        HdfsClients.forgetSettings();
        Conventions conventions = caller == Invocation.Caller.SQOOP_ACTION ? Conventions.SQOOP : Conventions.LADLE;
        return Ladle.run(words, new Invocation(conf, System.out, System.err, identity(), conventions, caller));
    }

    private static void append(Configuration conf, String name, String separator, String value) {
        String present = conf.getTrimmed(name, "");
        conf.set(name, present.isEmpty() ? value : present + separator + value);
    }

    /**
     * The tag is a hash of the node's name and of the coordinator action or, with none, the workflow, so every rerun
     * has the same. The recovery id is the workflow's id, the node's name and the workflow's run number. A second
     * launcher attempt and a retry keep all three; a rerun raises the number or starts a new workflow.
     */
    private RunIdentity identity() {
        return new RunIdentity(
                conf.get(LauncherMain.CHILD_MAPREDUCE_JOB_TAGS), settings.get("oozie.action.recovery.id"));
    }

    /** Oozie's own method for this looks back only to the start of the present attempt, so it finds nothing. */
    private void killJobsOfEarlierAttempts() throws IOException {
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(conf);
            yarn.start();
            for (ApplicationId job : LauncherMain.getChildYarnJobs(conf, ApplicationsRequestScope.OWN, 0)) {
                yarn.killApplication(job);
            }
        } catch (YarnException e) {
            throw new IOException("Could not kill the jobs of an earlier attempt: " + e.getMessage(), e);
        }
    }

    /** The stock Sqoop executor reads hadoop:counters from these jobs. */
    static void reportChildJobs(Outcome outcome) throws IOException {
        String jobs = String.join(",", outcome.jobIds());
        if (!jobs.isEmpty()) {
            Files.writeString(Path.of(System.getProperty(LauncherMain.EXTERNAL_CHILD_IDS)), jobs);
        }
    }

    /** Job ids go in the data. Reported as child ids, they would take the place of all else in wf:actionData. */
    static void publish(Outcome outcome) throws IOException {
        Properties output = new Properties();
        output.putAll(outcome.data());
        if (!outcome.jobIds().isEmpty()) {
            output.setProperty(LauncherMain.HADOOP_JOBS, String.join(",", outcome.jobIds()));
        }
        // A stream gets escapes for all but ASCII, so the encoding in which Oozie reads it cannot matter.
        try (OutputStream file = Files.newOutputStream(Path.of(System.getProperty(LauncherMain.OUTPUT_PROPERTIES)))) {
            output.store(file, null);
        }
    }
}
