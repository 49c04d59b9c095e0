package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Checkout;
import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    static Path directory;

    private static Archive archive;

    @BeforeAll
    static void unpack() throws IOException {
        archive = Archive.unpackInto(directory.resolve("any place"));
    }

    @Test
    void withOnlyAJdkAndAShellItImportsAndExports() throws Exception {
        TestDatabase database = TestDatabase.postgres();
        database.execute(
                "CREATE TABLE source AS SELECT n AS id, 'a,b ' || n AS note FROM generate_series(1, 1000) n",
                "CREATE TABLE copy (LIKE source)");
        Path path = Files.createDirectory(directory.resolve("path"));
        Files.createSymbolicLink(path.resolve("bash"), Path.of("/bin/bash"));
        List<Object> ladle =
                List.of("-i", "PATH=" + path, "JAVA_HOME=" + System.getProperty("java.home"), archive.command());
        Path out = directory.resolve("out");

        env(ladle, "import", database.flags(), "--table", "source", "--target-dir", out, "--as-parquetfile");
        env(ladle, "export", database.flags(), "--table", "copy", "--export-dir", out);

        assertThat(database.rows("TABLE copy ORDER BY id"))
                .hasSize(1000)
                .isEqualTo(database.rows("TABLE source ORDER BY id"));
    }

    private static void env(Object... arguments) throws IOException {
        Command.run("env", Map.of(), Cli.words(arguments).toArray(String[]::new))
                .succeeded();
    }

    @Test
    void anOlderJavaIsNamed() throws Exception {
        Path jdk = Files.createDirectories(directory.resolve("jdk8/bin")).getParent();
        Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"1.8.0_412\"\n");
        assertThat(Files.createFile(jdk.resolve("bin/java")).toFile().setExecutable(true))
                .isTrue();

        Command version = archive.ladleIn(Map.of("JAVA_HOME", jdk.toString()), "version");

        assertThat(version.exitCode()).isEqualTo(1);
        assertThat(version.output()).contains("is Java 8", "JAVA_HOME");
    }

    @Test
    void itHoldsTheTemplatesTheDocsAndItsOwnLicence() {
        assertThat(List.of(
                        "LICENSE",
                        "NOTICE",
                        "docs/install.md",
                        "coordinator-templates/chunked-import/coordinator.xml",
                        "workflows/chunked-import.xml",
                        "licenses/common/lgpl_v2_1/license.txt"))
                .allSatisfy(name -> assertThat(archive.home().resolve(name)).isNotEmptyFile());
    }

    @Test
    void everyLibraryIsListedWithItsLicence() throws Exception {
        List<String> listed = Files.readAllLines(archive.home().resolve("licenses/THIRD-PARTY.txt")).stream()
                .filter(line -> line.matches("\\S+:\\S+:\\S+"))
                .map(line -> line.substring(line.indexOf(':') + 1).replace(':', '-') + ".jar")
                .toList();
        List<Path> jars = new ArrayList<>(Checkout.jars(archive.sharelib()));
        jars.addAll(Checkout.jars(archive.home().resolve("hadoop")));

        assertThat(jars.stream().map(jar -> jar.getFileName().toString()).filter(jar -> !listed.contains(jar)))
                .containsExactly("ladle.jar");
        assertThat(listed).as("what is inside ladle.jar").anyMatch(jar -> jar.startsWith("picocli-"));
        assertThat(listed).as("a driver under the GPL").noneMatch(jar -> jar.startsWith("mysql-connector"));
    }
}
