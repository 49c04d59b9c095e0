package io.ladle.tests;

import io.ladle.sandbox.Checkout;
import io.ladle.testing.Cli;
import io.ladle.testing.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** A site whose default file system is a bucket, and whose Hadoop has S3's connector. This JVM has none. */
final class StoreSite {
    static final Path HADOOP_HOME = Checkout.find().root().resolve("tests/target/hadoop-home");
    static final Path CONNECTOR = HADOOP_HOME.resolve("share/hadoop/tools/lib");

    final String bucket = S3Server.shared().newBucket();

    private final Path conf;

    /** @param conf an empty directory for the site's configuration */
    StoreSite(Path conf) throws IOException {
        this.conf = conf;
        Configuration site = new Configuration(false);
        S3Server.shared().properties().forEach(site::set);
        site.set("fs.defaultFS", bucket);
        try (OutputStream out = Files.newOutputStream(conf.resolve("core-site.xml"))) {
            site.writeXml(out);
        }
    }

    Command ladle(Object... arguments) throws IOException {
        return ladleWith(Map.of(), arguments);
    }

    /** @param changes to the site's environment */
    Command ladleWith(Map<String, String> changes, Object... arguments) throws IOException {
        Map<String, String> environment =
                new HashMap<>(Map.of("HADOOP_HOME", HADOOP_HOME.toString(), "HADOOP_CONF_DIR", conf.toString()));
        environment.putAll(changes);
        return Command.run(
                Checkout.find().command().toString(),
                environment,
                Cli.words(arguments).toArray(String[]::new));
    }
}
