package io.ladle.tests.peer;

import io.ladle.sandbox.Checkout;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Spark 3.5 as a child JVM on two threads, in UTC, with spark-avro and the JDBC drivers that Ladle runs with. */
public final class SparkPeer {
    private static @Nullable String classPath;

    private final Path scratch;
    private final List<String> jvmOptions;

    /** @param scratch a directory for Spark's temporary files and its warehouse */
    public SparkPeer(Path scratch, String... jvmOptions) {
        this.scratch = scratch.toAbsolutePath();
        this.jvmOptions = List.of(jvmOptions);
    }

    /**
     * A process that is ready to start. It runs the statements in turn and fails with the first that does. It prints
     * each row that they return as its values joined by {@code |}, and logs only errors.
     */
    public ProcessBuilder process(List<String> statements) throws IOException {
        Path work = Files.createTempDirectory(Files.createDirectories(scratch), "spark");
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Duser.timezone=UTC",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + work,
                "-Dlog4j2.configurationFile=spark-log4j2.properties",
                "-Dspark.master=local[2]",
                "-Dspark.ui.enabled=false",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.driver.bindAddress=127.0.0.1",
                "-Dspark.sql.shuffle.partitions=2"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> words.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        words.addAll(jvmOptions);
        words.addAll(List.of("-cp", classPath(), "RunSql"));
        words.addAll(statements);
        ProcessBuilder process = new ProcessBuilder(words).directory(work.toFile());
        process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process.environment().put("LC_ALL", "C.UTF-8");
        return process;
    }

    /** The main class is compiled ahead, so that a benchmark does not count that against Spark. */
    private static synchronized String classPath() throws IOException {
        if (classPath == null) {
            Path home = Libraries.home("spark");
            List<Path> entries = new ArrayList<>(Checkout.jars(home.resolve("lib")));
            entries.addAll(Checkout.jars(Checkout.find().root().resolve("sharelib/target/sharelib")));
            entries.removeIf(jar -> jar.endsWith("ladle.jar"));
            entries.add(home);
            String joined = String.join(
                    File.pathSeparator, entries.stream().map(Path::toString).toList());
            unpack("spark-log4j2.properties", home);
            String source = unpack("RunSql.java", home).toString();
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-cp", joined, source) != 0) {
                throw new IOException("Could not compile " + source);
            }
            classPath = joined;
        }
        return classPath;
    }

    private static Path unpack(String name, Path directory) throws IOException {
        try (InputStream in = SparkPeer.class.getResourceAsStream(name)) {
            Files.copy(in, directory.resolve(name), StandardCopyOption.REPLACE_EXISTING);
        }
        return directory.resolve(name);
    }
}
