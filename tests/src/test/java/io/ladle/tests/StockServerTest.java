package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sandbox's Oozie runs on Hadoop 3's libraries. A stock server has Guava 11, Jackson 2.6 and Hadoop 2.6. */
class StockServerTest {
    private static final Path STOCK = Path.of("target/stock-oozie").toAbsolutePath();

    @TempDir
    static Path directory;

    private static Archive archive;
    private static String classpath;

    @BeforeAll
    static void unpack() throws IOException {
        archive = Archive.unpackInto(directory);
        FileUtil.unZip(
                STOCK.resolve("oozie-webapp.war").toFile(),
                directory.resolve("war").toFile());
        List<Path> jars = new ArrayList<>(Checkout.jars(directory.resolve("war/WEB-INF/lib")));
        assertThat(jars).extracting(jar -> jar.getFileName().toString()).contains("guava-11.0.2.jar");
        jars.addAll(Checkout.jars(STOCK));
        classpath = String.join(
                File.pathSeparator, jars.stream().map(Path::toString).toList());
    }

    @Test
    void ooziesServicesLoadTheExecutorTheSchemaAndTheFunctions() throws Exception {
        Path home = Files.createDirectories(directory.resolve("oozie/conf")).getParent();
        Files.createDirectories(directory.resolve("lib/oozie"));
        String steps =
                archive.ladle("install", "--sharelib", directory.resolve("lib")).succeeded();
        Files.writeString(
                home.resolve("conf/oozie-site.xml"),
                "<configuration>" + Archive.properties(steps) + "</configuration>");
        Path probe = Path.of("src/test/resources/StockServerProbe.java");
        javac(classpath, List.of(probe), "classes");

        String output = Command.run(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        Map.of(),
                        "-Doozie.home.dir=" + home,
                        "-cp",
                        String.join(
                                File.pathSeparator,
                                classpath,
                                archive.serverJar().toString(),
                                directory.resolve("classes").toString()),
                        "StockServerProbe",
                        archive.home().resolve("workflows/chunked-import.xml").toString())
                .succeeded();

        assertThat(output)
                .contains("executor io.ladle.action.LadleActionExecutor", "workflow valid", "partition day=2024-03-01");
    }

    /** Loading a class does not resolve the methods that it calls. Compiling it does. */
    @Test
    void allThatTheActionCallsIsThere() throws Exception {
        Path annotations = Path.of(Nullable.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (Stream<Path> files = Files.walk(Checkout.find().root().resolve("action/src/main/java"))) {
            javac(
                    classpath + File.pathSeparator + annotations,
                    files.filter(Files::isRegularFile).toList(),
                    "recompiled");
        }
        assertThat(directory.resolve("recompiled/io/ladle/action/LadleActionExecutor.class"))
                .exists();
    }

    private static void javac(String against, List<Path> sources, String into) {
        List<String> words = new ArrayList<>(List.of(
                "--release",
                "8",
                "-proc:none",
                "-cp",
                against,
                "-d",
                directory.resolve(into).toString()));
        sources.forEach(source -> words.add(source.toString()));
        StringWriter messages = new StringWriter();
        PrintWriter writer = new PrintWriter(messages);
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(writer, writer, words.toArray(String[]::new)))
                .as(messages::toString)
                .isZero();
    }
}
