package io.ladle.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;

/**
 * S3Proxy on loopback, in a JVM of its own, behind an {@link S3Gateway}. It keeps the parts of unfinished uploads as
 * objects at a bucket's root, so a test that lists files works in a directory.
 */
public final class S3Server {
    public static final String SECRET_KEY = "s3cr3t-of-the-test-store";

    private static S3Server shared;

    private final S3Gateway gateway;
    private final AtomicInteger buckets = new AtomicInteger();

    private S3Server() throws IOException, InterruptedException {
        URI endpoint;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            endpoint = URI.create("http://127.0.0.1:" + free.getLocalPort());
        }
        Path jar = fetchJar();
        Path properties = Files.createTempFile("s3proxy", ".properties");
        Files.writeString(properties, """
                s3proxy.endpoint=%s
                s3proxy.authorization=none
                s3proxy.ignore-unknown-headers=true
                jclouds.provider=transient
                jclouds.identity=none
                jclouds.credential=none
                """.formatted(endpoint));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx2g",
                        "-DLOG_LEVEL=warn",
                        "-jar",
                        jar.toString(),
                        "--properties",
                        properties.toString())
                .redirectErrorStream(true)
                .redirectOutput(jar.resolveSibling("s3proxy.log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(Duration.ofMinutes(2))
                .failFast("S3Proxy ended; its log is beside " + jar, () -> !process.isAlive())
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(endpoint.getHost(), endpoint.getPort()).close());
        Files.delete(properties);
        gateway = new S3Gateway(endpoint);
    }

    public static synchronized S3Server shared() {
        if (shared == null) {
            try {
                shared = new S3Server();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        return shared;
    }

    /** It is large, so only a build that runs one of these tests fetches it. Tests run in their module's directory. */
    private static Path fetchJar() throws IOException, InterruptedException {
        Path home = Path.of("").toAbsolutePath().getParent();
        Path jar = home.resolve("sharelib/target/s3proxy/s3proxy-jar-with-dependencies.jar");
        if (!Files.exists(jar)) {
            Process maven = new ProcessBuilder("./mvnw", "-q", "-B", "-pl", "sharelib", "dependency:copy@s3proxy")
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(maven.getInputStream().readAllBytes());
            if (maven.waitFor() != 0) {
                throw new IOException("Maven could not fetch S3Proxy: " + output);
            }
        }
        return jar;
    }

    /** Returns {@code s3a://NAME}. */
    public String newBucket() {
        String name = "bucket" + buckets.incrementAndGet();
        gateway.createBucket(name);
        return "s3a://" + name;
    }

    /** With fixed keys, a region and an endpoint, S3A asks no other address. */
    public Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("fs.s3a.endpoint", gateway.endpoint());
        properties.put("fs.s3a.endpoint.region", "us-east-1");
        properties.put("fs.s3a.path.style.access", "true");
        properties.put("fs.s3a.connection.ssl.enabled", "false");
        properties.put("fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
        properties.put("fs.s3a.access.key", "tester");
        properties.put("fs.s3a.secret.key", SECRET_KEY);
        properties.put("fs.s3a.attempts.maximum", "1");
        properties.put("fs.s3a.retry.limit", "1");
        properties.put("fs.s3a.retry.interval", "10ms");
        properties.put("fs.s3a.retry.throttle.limit", "1");
        properties.put("fs.s3a.retry.throttle.interval", "10ms");
        return properties;
    }

    public List<String> settings() {
        return properties().entrySet().stream()
                .map(property -> "-D" + property.getKey() + "=" + property.getValue())
                .toList();
    }

    public Configuration conf() {
        Configuration conf = new Configuration();
        properties().forEach(conf::set);
        return conf;
    }

    /** After so many more PUT, POST and DELETE requests, each fails, as if its sender had died. */
    public void dieAfter(int changes) {
        gateway.refuseAfter(changes, Integer.MAX_VALUE, 400, "ProcessHasDied");
    }

    /** After so many more changes, the next few get this answer. */
    public void refuseAfter(int changes, int refusals, int status, String code) {
        gateway.refuseAfter(changes, refusals, status, code);
    }

    /** After so many more changes, the next stands still while something else happens, and then goes on. */
    public void stallAfter(int changes, Runnable meanwhile) {
        gateway.stallAfter(changes, meanwhile);
    }

    /** Returns whether a request was refused, and throws what failed during a stall. */
    public boolean revive() {
        return gateway.revive();
    }

    /** The content of all objects and parts that were sent so far, to any bucket. */
    public long bytesUploaded() {
        return gateway.bytesUploaded();
    }

    /** What the server has copied from one key to another so far, which is how S3A renames. */
    public long bytesCopied() {
        return gateway.bytesCopied();
    }

    /** Uploads that were neither completed nor aborted, in a bucket as {@link #newBucket} named it. */
    public int openUploads(String bucket) {
        return gateway.openUploads(URI.create(bucket).getHost());
    }
}
