package io.ladle.tests.peer;

import io.ladle.sandbox.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a peer that has no authentication, so that it listens on loopback only and ends with this JVM. */
final class LoopbackJvm {
    private LoopbackJvm() {}

    /** Its standard error goes to {@code log} in the directory. */
    static Process start(Path directory, List<String> classPath, List<String> words) throws IOException {
        Checkout checkout = Checkout.find();
        List<String> entries = new ArrayList<>(
                List.of(checkout.hadoopJars().resolve("org.ow2.asm.asm.jar").toString()));
        entries.addAll(classPath);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-javaagent:" + checkout.sandboxJar(),
                "-Djava.net.preferIPv4Stack=true",
                "-Duser.timezone=UTC",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                String.join(File.pathSeparator, entries)));
        for (String open : List.of("lang", "lang.invoke", "net", "nio", "util", "util.concurrent")) {
            command.add("--add-opens=java.base/java." + open + "=ALL-UNNAMED");
        }
        command.add("--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
        command.add("--add-opens=java.base/sun.util.calendar=ALL-UNNAMED");
        command.addAll(words);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectError(directory.resolve("log").toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(HIVE|HCAT|HADOOP|SPARK|METASTORE)_.*"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }
}
