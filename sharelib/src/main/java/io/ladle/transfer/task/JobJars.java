package io.ladle.transfer.task;

import io.ladle.store.connector.ConnectorLoader;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ClassUtil;

/** Sees to it that map tasks have Ladle, its drivers and the connectors that the command has found. */
final class JobJars {
    private static final String SHIPPED = "tmpjars";

    private JobJars() {}

    /** Under Oozie they are in the distributed cache already. Elsewhere, ships Ladle's jar and those beside it. */
    static void addTo(Configuration conf) throws IOException {
        String ownJar = ClassUtil.findContainingJar(JobJars.class);
        if (ownJar == null) {
            throw new IOException("Ladle can run on YARN only from its jar.");
        }
        Path jar = Path.of(ownJar);
        if (conf.get(MRJobConfig.CLASSPATH_FILES, "").contains("/" + jar.getFileName())) {
            return;
        }
        Set<String> jars = new LinkedHashSet<>(conf.getTrimmedStringCollection(SHIPPED));
        addAll(jar.resolveSibling(""), jars);
        for (String entry : System.getenv().getOrDefault("LADLE_CLASSPATH", "").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                jars.add(Path.of(entry).toUri().toString());
            } else if (entry.endsWith("*") && Files.isDirectory(Path.of(entry).resolveSibling(""))) {
                addAll(Path.of(entry).resolveSibling(""), jars);
            }
        }
        ConnectorLoader.foundJars().forEach(found -> jars.add(found.toString()));
        conf.setStrings(SHIPPED, jars.toArray(String[]::new));
    }

    private static void addAll(Path directory, Set<String> jars) throws IOException {
        try (DirectoryStream<Path> found = Files.newDirectoryStream(directory, "*.jar")) {
            found.forEach(path -> jars.add(path.toUri().toString()));
        }
    }
}
