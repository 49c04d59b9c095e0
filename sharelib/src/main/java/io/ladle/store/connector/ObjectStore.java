package io.ladle.store.connector;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A kind of object store, with the jars and the classes of its connector. */
@SuppressWarnings("ImmutableEnumChecker") // Its lists come from List.of.
public enum ObjectStore {
    S3(
            List.of("s3a", "s3"),
            "hadoop-aws",
            "(aws-java-sdk-.*|bundle-2\\..*|joda-time-.*|wildfly-openssl-.*|analyticsaccelerator-.*)\\.jar",
            List.of("org.apache.hadoop.fs.s3a.", "com.amazonaws.", "software.amazon.", "com.amazon.ws.emr.")),
    AZURE(
            List.of("abfs", "abfss", "wasb", "wasbs"),
            "hadoop-azure",
            "(azure-storage-.*|azure-keyvault-core-.*|wildfly-openssl-.*|jackson-(core|mapper)-asl-.*)\\.jar",
            List.of("org.apache.hadoop.fs.azure", "com.microsoft.azure.")),
    GCS(List.of("gs"), "gcs-connector", "", List.of("com.google.cloud.hadoop."));

    private final List<String> schemes;
    private final String artifact;
    private final String libraries;
    private final List<String> packages;

    ObjectStore(List<String> schemes, String artifact, String libraries, List<String> packages) {
        this.schemes = schemes;
        this.artifact = artifact;
        this.libraries = libraries;
        this.packages = packages;
    }

    public static Optional<ObjectStore> of(Path path) {
        String scheme = String.valueOf(path.toUri().getScheme());
        return Arrays.stream(values())
                .filter(store -> store.schemes.contains(scheme))
                .findFirst();
    }

    /** Hadoop's defaults name no connector for these two schemes. */
    public static void nameConnector(String scheme, Configuration conf) {
        if (scheme.equals("s3")) {
            conf.setIfUnset("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
        } else if (scheme.equals("gs")) {
            conf.setIfUnset("fs.gs.impl", "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem");
        }
    }

    /** @param text the name of a class, or a message that holds one, with dots or slashes */
    static Optional<ObjectStore> ofClass(String text) {
        String dotted = text.replace('/', '.');
        return Arrays.stream(values())
                .filter(store -> store.packages.stream().anyMatch(dotted::contains))
                .findFirst();
    }

    boolean isConnector(String jar) {
        return jar.matches(artifact + "-(hadoop3-)?(\\d|latest).*\\.jar") && !jar.endsWith("-tests.jar");
    }

    /** Hadoop's own connectors call its private classes, so each works only with the build that it came from. */
    boolean isConnectorFor(String jar, String hadoopVersion) {
        return this == GCS ? isConnector(jar) : jar.equals(artifact + "-" + hadoopVersion + ".jar");
    }

    boolean isLibrary(String jar) {
        return jar.matches(libraries);
    }

    String label() {
        return this == AZURE ? "Azure" : name();
    }

    String jarsFor(String hadoopVersion) {
        return switch (this) {
            case S3 -> artifact + "-" + hadoopVersion + ".jar and the AWS SDK bundle that it depends on";
            case AZURE -> artifact + "-" + hadoopVersion + ".jar and the jars that it depends on";
            case GCS -> "the shaded jar of gcs-connector for Hadoop 3";
        };
    }
}
