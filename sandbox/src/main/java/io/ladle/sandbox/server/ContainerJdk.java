package io.ladle.sandbox.server;

import io.ladle.sandbox.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code JAVA_HOME} of containers: a script in front of this JDK that starts them faster. The first containers
 * record which classes they load. Archives made from those samples are kept in the checkout for later sandboxes.
 */
final class ContainerJdk {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    /** A container that loaded fewer classes was killed early. */
    private static final int SMALLEST_USEFUL_SAMPLE = 3000;

    private final Path archives;
    private final Path samples;
    private final String classpath;

    private ContainerJdk(Path archives, Path samples, String classpath) {
        this.archives = archives;
        this.samples = samples;
        this.classpath = classpath;
    }

    static ContainerJdk install(Checkout checkout, Path directory) throws IOException {
        List<Path> jars = Checkout.jars(checkout.hadoopJars());
        ContainerJdk jdk = new ContainerJdk(
                checkout.classData().resolve(fingerprint(jars)),
                Files.createDirectories(directory.resolve("jdk/samples")),
                jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        Path script = Files.createDirectories(directory.resolve("jdk/bin")).resolve("java");
        Files.writeString(
                script,
                SiteFiles.template("container-java.sh")
                        .replace("@java@", quote(JAVA.toString()))
                        .replace("@archives@", quote(jdk.archives.toString()))
                        .replace("@samples@", quote(jdk.samples.toString()))
                        .replace("@classpath@", quote(jdk.classpath)));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        return jdk;
    }

    private static String fingerprint(List<Path> jars) throws IOException {
        StringBuilder inputs = new StringBuilder().append(JAVA).append(Runtime.version());
        for (Path jar : jars) {
            inputs.append(jar).append(Files.getLastModifiedTime(jar));
        }
        return UUID.nameUUIDFromBytes(inputs.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    /** Makes the archives that are missing, from the samples of containers that have ended. */
    void archiveSamples() throws IOException, InterruptedException {
        try (Stream<Path> files = Files.list(samples)) {
            for (Path sample : files.toList()) {
                String name = sample.getFileName().toString();
                int dot = name.indexOf('.');
                if (ProcessHandle.of(Long.parseLong(name.substring(dot + 1))).isEmpty()) {
                    archive(sample, archives.resolve(name.substring(0, dot) + ".jsa"));
                    Files.delete(sample);
                }
            }
        }
    }

    private void archive(Path sample, Path archive) throws IOException, InterruptedException {
        if (Files.exists(archive) || Files.readAllLines(sample).size() < SMALLEST_USEFUL_SAMPLE) {
            return;
        }
        Path part = Files.createTempFile(Files.createDirectories(archives), "archive", ".part");
        Process dump = new ProcessBuilder(
                        JAVA.toString(),
                        "-Xshare:dump",
                        "-XX:+UseSerialGC",
                        "-XX:SharedClassListFile=" + sample,
                        "-XX:SharedArchiveFile=" + part,
                        "-cp",
                        classpath)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        if (dump.waitFor() == 0) {
            Files.move(part, archive, StandardCopyOption.ATOMIC_MOVE);
        }
        Files.deleteIfExists(part);
    }
}
