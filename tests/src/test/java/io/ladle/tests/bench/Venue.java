package io.ladle.tests.bench;

import static org.awaitility.Awaitility.await;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Cluster;
import io.ladle.testing.Cli;
import io.ladle.tests.peer.SparkPeer;
import io.ladle.tests.peer.SqoopPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.oozie.client.OozieClientException;

/** A scratch directory, the servers that the races have started, and the programs that compete. */
final class Venue implements AutoCloseable {
    private final Path scratch = Files.createTempDirectory("ladle_bench");
    private final Deque<AutoCloseable> servers = new ArrayDeque<>();
    private Warehouse warehouse;
    private Cluster cluster;

    Venue() throws IOException {}

    Path path(String name) {
        return scratch.resolve(name);
    }

    <T extends AutoCloseable> T keep(T server) {
        servers.push(server);
        return server;
    }

    Warehouse postgres() {
        if (warehouse == null) {
            warehouse = keep(new Warehouse(this));
        }
        return warehouse;
    }

    Cluster cluster() throws IOException, OozieClientException {
        if (cluster == null) {
            cluster = keep(Cluster.start(Checkout.find()));
            SqoopPeer.installSharelib(cluster);
        }
        return cluster;
    }

    Step delete(Path... directories) {
        return () -> {
            for (Path directory : directories) {
                FileUtils.deleteDirectory(directory.toFile());
            }
        };
    }

    /** {@code bin/ladle} on its defaults, which include a 256 MB heap. */
    Step ladle(Object... arguments) {
        return program(
                Map.of("XDG_CACHE_HOME", path("cache").toString()),
                Checkout.find().command(),
                arguments);
    }

    Step sqoop(Object... arguments) {
        List<String> words = Cli.words(arguments);
        return () -> together(
                        List.of(new SqoopPeer(path("sqoop")).process(words.get(0), words.subList(1, words.size()))))
                .run();
    }

    Step spark(String... statements) throws IOException {
        return together(List.of(spark().process(List.of(statements))));
    }

    Step sparkWithHive(String... statements) throws IOException {
        return together(List.of(spark().processWithHive(List.of(statements))));
    }

    /** Padding char(n) again would slow Spark down, and keeps it from inserting into such a column. */
    private SparkPeer spark() {
        return new SparkPeer(path("spark"), "-Dspark.sql.legacy.charVarcharAsString=true");
    }

    Step program(Map<String, String> environment, Object... command) {
        ProcessBuilder builder = new ProcessBuilder(Cli.words(command));
        builder.environment().putAll(environment);
        return together(List.of(builder));
    }

    Step together(List<ProcessBuilder> builders) {
        return () -> {
            Path log = path("program.log");
            Files.deleteIfExists(log);
            List<Process> processes = new ArrayList<>();
            for (ProcessBuilder builder : builders) {
                builder.directory(scratch.toFile()).redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
                if (builder.redirectOutput() == ProcessBuilder.Redirect.PIPE) {
                    builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
                }
                processes.add(builder.start());
            }
            for (Process process : processes) {
                if (process.waitFor() != 0) {
                    throw new AssertionError(builders.get(0).command().get(0) + " said:\n"
                            + StringUtils.right(Files.readString(log), 1500));
                }
            }
        };
    }

    /** Waits until earlier runs have stopped using the disk and the cores: Ladle archives its classes after a first run. */
    void settle() throws Exception {
        program(Map.of(), "sync").run();
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            try (Stream<Path> cache = Files.walk(Files.createDirectories(path("cache")))) {
                return cache.noneMatch(file -> file.toString().endsWith(".classes"));
            }
        });
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable server : servers) {
            server.close();
        }
        delete(scratch).run();
    }
}
