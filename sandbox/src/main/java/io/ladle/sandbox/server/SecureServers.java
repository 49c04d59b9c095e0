package io.ladle.sandbox.server;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.SecureSite;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/** The server's side of a {@link SecureSite}. */
final class SecureServers {
    private static final String SHARELIB = "/user/oozie/share/lib/lib_20000101000000/oozie/";

    private SecureServers() {}

    /** Leaves krb5.conf, and a keytab and a ticket cache for each principal. */
    static void startKdc(Path directory) throws Exception {
        Path home = Files.createDirectory(directory.resolve(SecureSite.KERBEROS_FILES));
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.ORG_NAME, "LADLE");
        settings.setProperty(MiniKdc.ORG_DOMAIN, "TEST");
        MiniKdc kdc = new MiniKdc(settings, home.toFile());
        kdc.start();
        Path conf = Files.copy(kdc.getKrb5conf().toPath(), home.resolve("krb5.conf"));
        System.setProperty("java.security.krb5.conf", conf.toString());

        kdc.createPrincipal(home.resolve("HTTP.keytab").toFile(), "HTTP/localhost");
        KrbClient client = new KrbClient(home.toFile());
        client.init();
        client.setAllowUdp(false);
        for (SecureSite.User user : SecureSite.User.values()) {
            File keytab = home.resolve(user.shortName() + ".keytab").toFile();
            kdc.createPrincipal(keytab, user.principal());
            kinit(client, user, keytab, home);
        }
    }

    private static void kinit(KrbClient client, SecureSite.User user, File keytab, Path home) throws KrbException {
        client.storeTicket(
                client.requestTgt(user.principal() + "@LADLE.TEST", keytab),
                home.resolve(user.shortName() + ".tickets").toFile());
    }

    /** What an administrator has done before anyone runs a job. */
    static void layOutHdfs(Path launcherJar) throws IOException {
        FileSystem hdfs = FileSystem.get(new Configuration());
        hdfs.mkdirs(new org.apache.hadoop.fs.Path("/history"));
        org.apache.hadoop.fs.Path jar = new org.apache.hadoop.fs.Path(SHARELIB + launcherJar.getFileName());
        hdfs.copyFromLocalFile(new org.apache.hadoop.fs.Path(launcherJar.toUri()), jar);
        for (org.apache.hadoop.fs.Path path = jar; path.depth() > 1; path = path.getParent()) {
            hdfs.setOwner(path, "oozie", "hadoop");
        }
        org.apache.hadoop.fs.Path home = new org.apache.hadoop.fs.Path("/user/alice");
        hdfs.mkdirs(home);
        hdfs.setOwner(home, "alice", "users");
    }

    /** Runs Oozie in a process of its own, and again whenever that is killed. Returns when it is up. */
    static void superviseOozie(Checkout checkout, Path directory) throws IOException, InterruptedException {
        Files.createDirectory(directory.resolve(SecureSite.LIBEXT));
        Path ready = directory.resolve(SecureSite.OOZIE_PID_FILE);
        ProcessBuilder oozie = oozieProcess(checkout, directory);
        new Thread(() -> keepRunning(oozie), "oozie-supervisor").start();
        while (!Files.exists(ready)) {
            Thread.sleep(100);
        }
    }

    private static void keepRunning(ProcessBuilder oozie) {
        try {
            while (oozie.start().waitFor() == OozieProcess.KILLED) {
                System.out.println("Restarting Oozie.");
            }
        } catch (IOException | InterruptedException e) {
            e.printStackTrace(System.err);
        }
        // Whoever started the sandbox reads the log and then cleans up.
        Runtime.getRuntime().halt(1);
    }

    private static ProcessBuilder oozieProcess(Checkout checkout, Path directory) throws IOException {
        List<String> classpath = new ArrayList<>(List.of(
                directory.resolve("conf").toString(),
                directory.resolve("agent.jar").toString(),
                directory.resolve(SecureSite.LIBEXT) + "/*"));
        Checkout.jars(checkout.oozieJars()).stream()
                .filter(jar -> !jar.getFileName().toString().startsWith("io.ladle."))
                .forEach(jar -> classpath.add(jar.toString()));
        classpath.add(checkout.hadoopJars() + "/*");

        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        Stream.of(
                        "oozie.home.dir",
                        "oozie.config.dir",
                        "oozie.data.dir",
                        "oozie.log.dir",
                        "log4j.configuration",
                        "java.security.krb5.conf")
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(List.of("-cp", String.join(File.pathSeparator, classpath), OozieProcess.class.getName()));
        return new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
    }
}
