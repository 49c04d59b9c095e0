package io.ladle.store.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstalledConnectorsTest {
    @TempDir
    Path machine;

    @Test
    void aHomeIsKnownByItsNameItsConfigurationOrALinkToItsProgram() throws IOException {
        Path home = machine.toRealPath().resolve("hadoop");
        Files.createSymbolicLink(
                Files.createDirectory(machine.resolve("bin")).resolve("hadoop"), file("hadoop/bin/hadoop"));

        assertThat(List.of(
                        Map.of("HADOOP_HOME", home.toString()),
                        Map.of("HADOOP_CONF_DIR", home + "/etc/hadoop/"),
                        Map.of("PATH", "/nowhere:" + machine.resolve("bin"))))
                .allSatisfy(environment -> assertThat(
                                InstalledConnectors.find(environment).homes())
                        .startsWith(home));
    }

    @Test
    void theWorkingDirectoryIsNoHome() {
        assertThat(InstalledConnectors.find(Map.of("HADOOP_HOME", ".", "PATH", ":."))
                        .homes())
                .isEqualTo(InstalledConnectors.find(Map.of()).homes())
                .allMatch(Path::isAbsolute);
    }

    @Test
    void aConnectorComesWithTheLibrariesOfItsOwnInstallationAndOnlyForItsOwnBuild() throws IOException {
        Path other = file("old/hadoop-aws-9.9.9-vendor-1.jar");
        file("old/lib/aws-java-sdk-bundle-1.11.0.jar");
        Path connector = file("new/share/hadoop/tools/lib/hadoop-aws-9.9.9.jar");
        Path sdk = file("new/share/hadoop/tools/lib/aws-java-sdk-bundle-1.12.0.jar");
        file("new/share/hadoop/tools/lib/kafka-clients-2.8.2.jar");
        InstalledConnectors installed =
                new InstalledConnectors(List.of(machine.resolve("old"), machine.resolve("new")));

        assertThat(installed.jarsFor(ObjectStore.S3, "9.9.9"))
                .filteredOn(jar -> jar.startsWith(machine))
                .containsExactly(connector, sdk);
        assertThat(installed.jarsFor(ObjectStore.S3, "9.9.8")).isEmpty();
        assertThat(installed.ofAnyVersion(ObjectStore.S3)).contains(other);
    }

    @Test
    void googlesConnectorSuitsEveryHadoop3() throws IOException {
        file("hadoop/lib/gcs-connector-hadoop2-2.2.26-shaded.jar");
        Path connector = file("hadoop/lib/gcs-connector-hadoop3-2.2.26-shaded.jar");

        assertThat(new InstalledConnectors(List.of(machine.resolve("hadoop"))).jarsFor(ObjectStore.GCS, "9.9.9"))
                .containsExactly(connector);
    }

    private Path file(String name) throws IOException {
        Files.createDirectories(machine.resolve(name).getParent());
        return Files.createFile(machine.resolve(name));
    }
}
