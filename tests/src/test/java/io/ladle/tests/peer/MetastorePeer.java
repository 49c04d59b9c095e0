package io.ladle.tests.peer;

import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Checkout;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A real Hive metastore in a JVM of its own, with Derby in memory. All tests of a run share one of each release. */
public enum MetastorePeer {
    HIVE_2("spark-hive", "(hive-(metastore|common|serde|shims)|libthrift|libfb303|commons-lang)-.*"),
    HIVE_4("hive-4", "(hive-(standalone-metastore-common|storage-api)|libthrift|libfb303|caffeine)-.*");

    private final String libraries;
    private final String clientJars;
    private Path home;
    private Process server;
    private int port;

    MetastorePeer(String libraries, String clientJars) {
        this.libraries = libraries;
        this.clientJars = clientJars;
    }

    /** An installation for this server, as on an edge node: its client in {@code lib}, and {@code conf/hive-site.xml}. */
    public synchronized Path home() {
        if (server == null) {
            start();
        }
        if (!server.isAlive()) {
            throw new IllegalStateException("The metastore has ended. Its log is " + home.resolve("log"));
        }
        return home;
    }

    public String uri() {
        home();
        return "thrift://127.0.0.1:" + port;
    }

    public ProcessHandle process() {
        home();
        return server.toHandle();
    }

    private void start() {
        try {
            launch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        await().atMost(Duration.ofMinutes(3)).until(() -> !server.isAlive() || listens());
    }

    private void launch() throws IOException {
        Path lib = Libraries.home(libraries).resolve("lib");
        home = Files.createTempDirectory(lib.getParent(), "run");
        Path client = Files.createDirectory(home.resolve("lib"));
        for (Path jar : Checkout.jars(lib)) {
            if (jar.getFileName().toString().matches(clientJars)) {
                Files.createLink(client.resolve(jar.getFileName()), jar);
            }
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Configuration site = new Configuration(false);
        site.set("hive.metastore.uris", "thrift://127.0.0.1:" + port);
        write(site, home.resolve("conf"));
        write(serverSettings(), home.resolve("server"));

        List<String> classPath = new ArrayList<>(List.of(home.resolve("server").toString(), lib + "/*"));
        if (this == HIVE_4) {
            classPath.add(Checkout.find().hadoopJars() + "/*");
        }
        server = LoopbackJvm.start(
                home, classPath, List.of("org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", "" + port));
    }

    private Configuration serverSettings() {
        Configuration settings = new Configuration(false);
        settings.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        settings.set("hive.async.log.enabled", "false");
        settings.set("datanucleus.schema.autoCreateAll", "true");
        settings.set("hive.metastore.schema.verification", "false");
        settings.set(
                "hive.metastore.warehouse.dir",
                home.resolve("warehouse").toUri().toString());
        if (this == HIVE_4) {
            // These need Hive's query engine, or the tables of its transaction manager.
            settings.set(
                    "metastore.expression.proxy", "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy");
            settings.set("metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
            settings.set("metastore.housekeeping.threads.on", "false");
            settings.set(
                    "hive.metastore.warehouse.external.dir",
                    home.resolve("external").toUri().toString());
        }
        return settings;
    }

    private boolean listens() {
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private static void write(Configuration settings, Path directory) throws IOException {
        try (OutputStream out =
                Files.newOutputStream(Files.createDirectory(directory).resolve("hive-site.xml"))) {
            settings.writeXml(out);
        }
    }
}
