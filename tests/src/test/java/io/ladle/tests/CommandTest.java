package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
    @TempDir
    Path directory;

    @Test
    void itWorksThroughALinkAndWithSpacesAndNeverShowsItsClassDataArchive() throws Exception {
        Checkouts.linkedCopy(directory.resolve("a checkout"));
        String ladle = Files.createSymbolicLink(directory.resolve("ladle"), Path.of("a checkout/bin/ladle"))
                .toString();
        Map<String, String> cache =
                Map.of("XDG_CACHE_HOME", directory.resolve("a cache").toString());
        Command first = Command.run(ladle, cache, "init", "no such template", "x");
        assertThat(first.exitCode()).isEqualTo(2);
        assertThat(first.output().lines()).singleElement().asString().contains("\"no such template\"");

        await().atMost(Duration.ofMinutes(3))
                .until(() -> !cached(".jdk").isEmpty() && cached(".classes").isEmpty());
        Path loaded = directory.resolve("loaded");
        Map<String, String> logging =
                Map.of("XDG_CACHE_HOME", cache.get("XDG_CACHE_HOME"), "LADLE_OPTS", "-Xlog:class+load:file=" + loaded);
        assertThat(Command.run(ladle, logging, "init", "no such template", "x")).isEqualTo(first);
        assertThat(loaded).content().contains("io.ladle.cli.Ladle source: shared objects file");

        Path archive = cached(".jsa").get(0);
        Files.delete(archive);
        Files.writeString(archive, "damaged");
        assertThat(Command.run(ladle, cache, "init", "no such template", "x")).isEqualTo(first);
    }

    private List<Path> cached(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(
                directory.resolve("a cache/ladle" + directory.toRealPath() + "/a checkout/sharelib/target"))) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    @Test
    void initOverwritesNothing() throws Exception {
        Path mine = Files.writeString(directory.resolve("coordinator.xml"), "mine");

        assertThat(Command.ladle("init", "export", directory.toString()).exitCode())
                .isEqualTo(1);
        assertThat(directory.toFile().list()).containsExactly("coordinator.xml");
        assertThat(mine).hasContent("mine");
    }

    @Test
    void noClassInTheJarCanClashWithACluster() throws Exception {
        try (JarFile jar =
                new JarFile(Checkout.find().sharelib().resolve("ladle.jar").toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .filteredOn(name -> !name.startsWith("io/ladle/"))
                    .as("classes that need a relocation in sharelib/pom.xml, but for the entry of <sqoop> actions")
                    .containsOnly("org/apache/oozie/action/hadoop/SqoopMain.class");
        }
    }

    @Test
    void theDemoMovesEveryRow() throws Exception {
        assertThat(Command.ladle("demo").succeeded()).contains("hadoopJobs=job_", "Every row arrived exactly once.");
    }
}
