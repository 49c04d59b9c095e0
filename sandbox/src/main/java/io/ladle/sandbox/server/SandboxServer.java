package io.ladle.sandbox.server;

import com.google.inject.Guice;
import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Sandbox;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.oozie.server.EmbeddedOozieServer;
import org.apache.oozie.server.guice.OozieGuiceModule;

/** The server's main class. Its arguments are the scratch directory and, optionally, a process to end with. */
public final class SandboxServer {
    private final Checkout checkout = Checkout.find();
    private final Sandbox.Variant variant = Sandbox.Variant.valueOf(System.getProperty("ladle.sandbox.variant"));
    private final Path directory;

    private SandboxServer(Path directory) {
        this.directory = directory;
    }

    public static void main(String[] args) {
        try {
            new SandboxServer(Path.of(args[0])).run(args.length > 1 ? Optional.of(args[1]) : Optional.empty());
        } catch (Throwable e) {
            // Whoever started the sandbox reads this log and then cleans up.
            e.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        }
    }

    private void run(Optional<String> owner) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(this::vanish));
        System.setProperty("oozie.home.dir", directory.toString());
        System.setProperty("oozie.config.dir", directory.resolve("conf").toString());
        System.setProperty("oozie.data.dir", directory.resolve("data").toString());
        System.setProperty("oozie.log.dir", directory.resolve("logs").toString());
        System.setProperty("log4j.configuration", "io/ladle/sandbox/server/oozie-log4j.properties");
        SiteFiles.write(directory, variant);
        if (variant == Sandbox.Variant.SECURE_AND_BARE) {
            SecureServers.startKdc(directory);
        }
        ContainerJdk jdk = ContainerJdk.install(checkout, directory);

        // Lets several servers register the same metrics in one JVM.
        DefaultMetricsSystem.setMiniClusterMode(true);
        startHdfs();
        if (variant == Sandbox.Variant.SECURE_AND_BARE) {
            SecureServers.layOutHdfs(oozieSharelib());
        }
        start(new ResourceManager(), new YarnConfiguration());
        start(new NodeManager(), new YarnConfiguration());
        start(new JobHistoryServer(), new JobConf());
        if (variant == Sandbox.Variant.SECURE_AND_BARE) {
            SecureServers.superviseOozie(checkout, directory);
        } else {
            installSharelib();
            startOozie();
        }
        announce();

        Optional<ProcessHandle> endWith = owner.map(Long::parseLong).flatMap(ProcessHandle::of);
        while (owner.isEmpty() || endWith.filter(ProcessHandle::isAlive).isPresent()) {
            Thread.sleep(1000);
            try {
                jdk.archiveSamples();
            } catch (IOException e) {
                System.err.println("Containers will start without a class-data archive: " + e);
            }
        }
        vanish();
    }

    private static void startHdfs() throws IOException, InterruptedException {
        NameNode.format(new HdfsConfiguration());
        NameNode.createNameNode(new String[0], new HdfsConfiguration());
        DataNode dataNode = DataNode.createDataNode(new String[0], new HdfsConfiguration());
        while (!dataNode.isDatanodeFullyStarted()) {
            Thread.sleep(50);
        }
    }

    private static void start(Service service, Configuration configuration) {
        service.init(configuration);
        service.start();
    }

    private Path oozieSharelib() {
        return checkout.oozieJars().resolve("org.apache.oozie.oozie-sharelib-oozie.jar");
    }

    private void installSharelib() throws IOException {
        upload("oozie", List.of(oozieSharelib()));
        upload("ladle", Checkout.jars(checkout.sharelib()));
    }

    private static void upload(String sharelib, List<Path> jars) throws IOException {
        FileSystem hdfs = FileSystem.get(new Configuration());
        for (Path jar : jars) {
            hdfs.copyFromLocalFile(
                    new org.apache.hadoop.fs.Path(jar.toUri()),
                    new org.apache.hadoop.fs.Path(
                            "share/lib/lib_20000101000000/" + sharelib + "/" + jar.getFileName()));
        }
    }

    static void startOozie() throws Exception {
        EmbeddedOozieServer oozie = Guice.createInjector(new OozieGuiceModule()).getInstance(EmbeddedOozieServer.class);
        oozie.setup();
        oozie.start();
    }

    private void announce() throws IOException {
        Configuration hadoop = new YarnConfiguration();
        hadoop.addResource("oozie-site.xml");
        Properties facts = new Properties();
        facts.setProperty("pid", Long.toString(ProcessHandle.current().pid()));
        facts.setProperty("nameNode", hadoop.get(FileSystem.FS_DEFAULT_NAME_KEY));
        facts.setProperty("resourceManager", hadoop.get(YarnConfiguration.RM_ADDRESS));
        facts.setProperty("oozieUrl", hadoop.get("oozie.base.url"));
        Path part = directory.resolve(Sandbox.READY_FILE + ".part");
        try (Writer writer = Files.newBufferedWriter(part)) {
            facts.store(writer, null);
        }
        Files.move(part, directory.resolve(Sandbox.READY_FILE), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Leaves nothing behind when a signal, or the end of its owner, ends the sandbox. */
    private void vanish() {
        Sandbox.startedBy(ProcessHandle.current(), directory).forEach(ProcessHandle::destroyForcibly);
        try {
            // The servers write until this JVM is gone, which is when the shell's input ends.
            new ProcessBuilder("sh", "-c", "cat; rm -rf -- \"$0\"", directory.toString()).start();
        } catch (IOException e) {
            System.err.println("Could not remove " + directory + ": " + e);
        }
        Runtime.getRuntime().halt(0);
    }
}
