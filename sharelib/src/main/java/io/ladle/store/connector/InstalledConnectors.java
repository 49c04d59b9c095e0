package io.ladle.store.connector;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The connectors in this machine's installations of Hadoop. */
record InstalledConnectors(List<Path> homes) {
    /** Those of Bigtop, and so of EMR and Dataproc; of HDInsight; and of Cloudera. */
    private static final List<String> USUAL_HOMES =
            List.of("/usr/lib/hadoop", "/usr/hdp/current/hadoop-client", "/opt/cloudera/parcels/CDH/lib/hadoop");

    private static final List<String> JAR_DIRECTORIES = List.of(
            "share/hadoop/tools/lib",
            "share/hadoop/common/lib",
            "",
            "lib",
            "/usr/lib/hadoop-mapreduce",
            "/usr/share/aws/aws-java-sdk",
            "/usr/share/aws/aws-java-sdk-v2",
            "/usr/local/share/google/dataproc/lib");

    static InstalledConnectors find(Map<String, String> environment) {
        List<Path> homes = new ArrayList<>();
        homes.add(Path.of(environment.getOrDefault("HADOOP_HOME", "")));
        Path conf = Path.of(environment.getOrDefault("HADOOP_CONF_DIR", ""));
        if (conf.endsWith("etc/hadoop")) {
            homes.add(conf.toAbsolutePath().resolve("../..").normalize());
        }
        for (String directory : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            Path program = Path.of(directory, "hadoop");
            if (Files.isRegularFile(program)) {
                homes.add(withoutLinks(program).resolve("../..").normalize());
            }
        }
        USUAL_HOMES.forEach(home -> homes.add(Path.of(home)));
        // Code is never taken from the working directory.
        return new InstalledConnectors(homes.stream().filter(Path::isAbsolute).toList());
    }

    /** The first connector that suits this client, and the libraries in its installation; none if there is none. */
    List<Path> jarsFor(ObjectStore store, String hadoopVersion) {
        for (Path home : homes) {
            Optional<Path> connector = jars(home)
                    .filter(jar -> store.isConnectorFor(name(jar), hadoopVersion))
                    .findFirst();
            if (connector.isPresent()) {
                Map<String, Path> byName = new LinkedHashMap<>(Map.of(name(connector.get()), connector.get()));
                jars(home).filter(jar -> store.isLibrary(name(jar))).forEach(jar -> byName.putIfAbsent(name(jar), jar));
                return List.copyOf(byName.values());
            }
        }
        return List.of();
    }

    Optional<Path> ofAnyVersion(ObjectStore store) {
        return homes.stream()
                .flatMap(InstalledConnectors::jars)
                .filter(jar -> store.isConnector(name(jar)))
                .findFirst();
    }

    private static Stream<Path> jars(Path home) {
        return JAR_DIRECTORIES.stream()
                .map(directory -> home.resolve(directory).toFile().listFiles())
                .filter(Objects::nonNull)
                .flatMap(files -> Arrays.stream(files).sorted())
                .filter(File::isFile)
                .map(File::toPath);
    }

    private static Path withoutLinks(Path program) {
        try {
            return program.isAbsolute() ? program.toRealPath() : program;
        } catch (IOException e) {
            return program;
        }
    }

    private static String name(Path jar) {
        return jar.getFileName().toString();
    }
}
