package io.ladle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.sandbox.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.oozie.client.OozieClientException;

final class Application {
    private Application() {}

    /** Does what a user does: ladle init, oozie validate on every file, upload, run. Returns the job's id. */
    static String start(String template, Path directory, Cluster cluster, Scene scene, Map<String, String> settings)
            throws IOException, OozieClientException {
        Command.ladle("init", template, directory.toString()).succeeded();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".xml")).toList()) {
                assertThat(cluster.client().validateXML(file.toString()))
                        .as("%s", file)
                        .startsWith("Valid");
            }
        }
        Map<String, String> properties = new HashMap<>(scene.properties);
        properties.put("appPath", cluster.hdfs().upload(directory, scene.directory + "/app"));
        properties.put("targetDir", scene.directory + "/out");
        properties.put("targetJdbcUrl", scene.database.url());
        properties.put("targetUsername", scene.database.user());
        properties.put("targetPasswordFile", scene.properties.get("passwordFile"));
        properties.putAll(settings);
        return cluster.run(directory.resolve("job.properties"), properties);
    }
}
