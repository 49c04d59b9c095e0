package io.ladle.sandbox;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/** A running sandbox: a server process, its containers, and one private scratch directory that holds all its files. */
public final class Sandbox implements AutoCloseable {
    /** The server writes this file once it takes jobs. */
    public static final String READY_FILE = "sandbox.properties";

    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    /** How long a sandbox lasts if nobody stops it. */
    public enum Lifetime {
        /** It ends with the JVM that started it, however that ends. */
        THIS_JVM,
        UNTIL_STOPPED
    }

    /** What kind of site a sandbox stands for. */
    public enum Variant {
        /** No authentication, and Ladle installed. */
        READY,
        /** Kerberos everywhere, and no Ladle. See {@link SecureSite}. */
        SECURE_AND_BARE
    }

    private final Path directory;
    private final ProcessHandle process;
    private final Properties facts;

    private Sandbox(Path directory, ProcessHandle process, Properties facts) {
        this.directory = directory;
        this.process = process;
        this.facts = facts;
    }

    /** Starts a sandbox, and returns once it takes jobs. */
    public static Sandbox start(Checkout checkout, Lifetime lifetime) throws IOException {
        return start(checkout, lifetime, Variant.READY);
    }

    static Sandbox start(Checkout checkout, Lifetime lifetime, Variant variant) throws IOException {
        // Only its owner can enter a temporary directory.
        Path directory = Files.createTempDirectory("ladle-sandbox-").toRealPath();
        Path log = Files.createDirectory(directory.resolve("logs")).resolve("server.log");
        Files.createDirectory(directory.resolve("conf"));
        Files.createDirectory(directory.resolve("tmp"));
        // Links, because Hadoop's scripts and class path settings cannot hold a checkout's path if it has spaces.
        Files.createSymbolicLink(directory.resolve("hadoop"), checkout.hadoopJars());
        Files.copy(checkout.sandboxJar(), directory.resolve("agent.jar"));

        ProcessBuilder builder = new ProcessBuilder(serverCommand(checkout, directory, lifetime, variant))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // Containers inherit these from the node manager. They must not reach a cluster that this machine is a client
        // of.
        builder.environment().keySet().removeIf(name -> name.matches("(HADOOP|YARN|OOZIE)_.*|KRB5.*|CLASSPATH"));
        builder.environment().put("JAVA_HOME", directory.resolve("jdk").toString());
        Process server = builder.start();
        try {
            Poll.until(
                    "the sandbox to start",
                    START_LIMIT,
                    () -> !server.isAlive() || Files.exists(directory.resolve(READY_FILE)));
            return attach(directory).orElseThrow(() -> new IllegalStateException("The server ended."));
        } catch (IllegalStateException e) {
            List<String> lines = Files.readAllLines(log);
            stop(server.toHandle(), directory);
            throw new IOException(
                    "The sandbox did not start. Its log ends:\n"
                            + String.join("\n", lines.subList(Math.max(0, lines.size() - 60), lines.size())),
                    e);
        }
    }

    private static List<String> serverCommand(Checkout checkout, Path directory, Lifetime lifetime, Variant variant) {
        String classpath = String.join(
                File.pathSeparator,
                directory.resolve("conf").toString(),
                directory.resolve("agent.jar").toString(),
                checkout.oozieJars() + "/*",
                checkout.hadoopJars() + "/*");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-javaagent:" + directory.resolve("agent.jar"),
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + directory.resolve("tmp"),
                "-Dladle.home=" + checkout.root(),
                "-Dladle.sandbox.variant=" + variant,
                "-cp",
                classpath,
                "io.ladle.sandbox.server.SandboxServer",
                directory.toString()));
        if (lifetime == Lifetime.THIS_JVM) {
            command.add(Long.toString(ProcessHandle.current().pid()));
        }
        return command;
    }

    /** The sandbox that runs in a directory, if one does. */
    public static Optional<Sandbox> attach(Path directory) throws IOException {
        Path ready = directory.resolve(READY_FILE);
        if (!Files.exists(ready)) {
            return Optional.empty();
        }
        Properties facts = new Properties();
        try (Reader reader = Files.newBufferedReader(ready)) {
            facts.load(reader);
        }
        // Process ids are reused, so the process must also name this directory.
        return ProcessHandle.of(Long.parseLong(facts.getProperty("pid")))
                .filter(process -> process.info().commandLine().orElse("").contains(directory.toString()))
                .map(process -> new Sandbox(directory, process, facts));
    }

    public String nameNode() {
        return facts.getProperty("nameNode");
    }

    public String resourceManager() {
        return facts.getProperty("resourceManager");
    }

    public String oozieUrl() {
        return facts.getProperty("oozieUrl");
    }

    public Path directory() {
        return directory;
    }

    /** What {@code HADOOP_CONF_DIR} should be for a command to use this sandbox. */
    public Path hadoopConfDir() {
        return directory.resolve("conf");
    }

    /** Holds {@code server.log}, {@code oozie.log} and {@code containers/<application>/<container>/}. */
    public Path logs() {
        return directory.resolve("logs");
    }

    /** The server. Containers are its descendants. */
    public ProcessHandle process() {
        return process;
    }

    /** A new client configuration for this sandbox. */
    public Configuration configuration() {
        Configuration configuration = new Configuration();
        for (String site : List.of("core", "hdfs", "yarn", "mapred")) {
            configuration.addResource(new org.apache.hadoop.fs.Path(
                    hadoopConfDir().resolve(site + "-site.xml").toUri()));
        }
        return configuration;
    }

    /** Ends the server and its containers, and removes the scratch directory. */
    @Override
    public void close() {
        stop(process, directory);
    }

    /** Ctrl-C ends the shell between the server and a container, so containers are also found by their log directory. */
    public static List<ProcessHandle> startedBy(ProcessHandle server, Path directory) {
        String option = "-Dyarn.app.container.log.dir=" + directory + File.separator;
        Stream<ProcessHandle> containers = ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(option));
        return Stream.concat(server.descendants(), containers).toList();
    }

    private static void stop(ProcessHandle server, Path directory) {
        // Nothing in a sandbox outlives it, so there is nothing for an orderly shutdown to save.
        List<ProcessHandle> processes = new ArrayList<>(List.of(server));
        processes.addAll(startedBy(server, directory));
        processes.forEach(ProcessHandle::destroyForcibly);
        // A process that has ended has no command, even while it waits for a parent to collect it.
        Poll.until(
                "the sandbox to end",
                Duration.ofMinutes(1),
                () -> processes.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
        FileUtil.fullyDelete(directory.toFile());
    }
}
