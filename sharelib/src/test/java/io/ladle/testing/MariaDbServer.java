package io.ladle.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.awaitility.Awaitility;

/** A private MariaDB server on a free loopback port. It ends with the JVM at the latest. */
public final class MariaDbServer implements AutoCloseable {
    public static final String SUPERUSER = "admin";

    /** May do anything in the databases that {@link #newDatabase} makes. */
    public static final String OWNER = "keeper";

    /** Has the grants that the manual lists for an export. */
    public static final String USER = "ladle";

    /** Has the grants that the manual lists for an import. */
    public static final String READER = "reader";

    /** A reader that can also see the transactions of others. */
    public static final String WATCHER = "watcher";

    public static final String PASSWORD = "maria-s3cret-pw";

    private static final List<String> FOR_TESTS = List.of(
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-log-file-size=32M",
            "--debug-no-sync",
            "--innodb-file-per-table=0");
    private static final String FOR_EXPORTS = "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, INDEX, EXECUTE";
    private static final Duration STARTUP = Duration.ofMinutes(2);

    private static MariaDbServer shared;

    private final AtomicInteger databases = new AtomicInteger();
    private final Path home;
    private final int port;
    private final Process process;

    private MariaDbServer(List<String> options) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        home = Files.createTempDirectory("ladle-mariadb");
        Files.createDirectory(home.resolve("data"));
        Path users = Files.writeString(home.resolve("users.sql"), """
                GRANT ALL ON *.* TO %1$s@'127.0.0.1' IDENTIFIED BY '%6$s' WITH GRANT OPTION;
                GRANT ALL ON `test\\_%%`.* TO %2$s@'127.0.0.1' IDENTIFIED BY '%6$s';
                GRANT ALL ON `ladle\\_%%`.* TO %2$s@'127.0.0.1';
                GRANT %7$s ON `test\\_%%`.* TO %3$s@'127.0.0.1' IDENTIFIED BY '%6$s';
                GRANT %7$s ON `ladle\\_%%`.* TO %3$s@'127.0.0.1';
                GRANT SELECT ON `test\\_%%`.* TO %4$s@'127.0.0.1' IDENTIFIED BY '%6$s';
                GRANT SELECT ON `test\\_%%`.* TO %5$s@'127.0.0.1' IDENTIFIED BY '%6$s';
                GRANT PROCESS ON *.* TO %5$s@'127.0.0.1';
                """.formatted(
                        SUPERUSER, OWNER, USER, READER, WATCHER, PASSWORD, FOR_EXPORTS));
        if (launch("mariadb-install-db", List.of("--skip-test-db"), options)
                        .onExit()
                        .join()
                        .exitValue()
                != 0) {
            throw failure();
        }
        process = launch(
                "mariadbd",
                List.of(
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + home.resolve("socket"),
                        "--init-file=" + users,
                        "--character-set-server=utf8mb4"),
                options);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        Awaitility.await().atMost(STARTUP).until(() -> !process.isAlive() || log().contains("ready for connections"));
        if (!process.isAlive()) {
            throw failure();
        }
    }

    /** The one server that the tests of a JVM share. Do not stop it. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /**
     * A server of the caller's own, in the time zone of Los Angeles, which does not wait for the disk.
     *
     * @param options more options of mariadbd, such as {@code --local-infile=0}
     */
    public static MariaDbServer start(String... options) {
        return create(Stream.concat(FOR_TESTS.stream(), Stream.of(options)).toList());
    }

    /** A server as it comes, for benchmarks. */
    public static MariaDbServer startWithStockSettings() {
        return create(List.of());
    }

    private static MariaDbServer create(List<String> options) {
        try {
            return new MariaDbServer(options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    /** One of the server's programs, such as {@code mariadb}. */
    public static Path program(String name) {
        return Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator)),
                        Stream.of("/usr/sbin", "/usr/libexec"))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "MariaDB's " + name + " was not found. Install the server's programs, or put it on the PATH."));
    }

    public String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database;
    }

    /** An empty database, reached with MariaDB's driver. */
    public TestDatabase newDatabase() {
        String name = "test_" + databases.incrementAndGet();
        superuser().execute("CREATE DATABASE " + name);
        return new TestDatabase(url(name), USER, PASSWORD, OWNER, READER);
    }

    /** The same database by a {@code jdbc:mysql:} URL, which MySQL's driver takes where it is installed. */
    public static TestDatabase withMySqlUrl(TestDatabase database) {
        return database.withUrl(database.url().replace("jdbc:mariadb:", "jdbc:mysql:"));
    }

    public TestDatabase superuser() {
        return new TestDatabase(url(""), SUPERUSER, PASSWORD);
    }

    /** Stops the server and deletes its data. */
    @Override
    public synchronized void close() {
        process.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(home.toFile());
    }

    private Process launch(String name, List<String> arguments, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program(name).toString(),
                "--no-defaults",
                "--datadir=" + home.resolve("data"),
                "--tmpdir=" + home,
                "--skip-name-resolve"));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--user=root");
        }
        command.addAll(arguments);
        command.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(command);
        if (!options.isEmpty()) {
            // Only a server with stock settings has no options, and it keeps the machine's zone too.
            builder.environment().put("TZ", "America/Los_Angeles");
        }
        return builder.redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
    }

    private String log() throws IOException {
        return Files.readString(home.resolve("log"), ISO_8859_1);
    }

    private IllegalStateException failure() throws IOException {
        return new IllegalStateException("MariaDB did not start:\n" + log());
    }
}
