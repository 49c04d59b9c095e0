package io.ladle.tests.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Spark SQL in a JVM of its own, going through {@link MetastorePeer#HIVE_2}. All tests of a run share it. */
public final class SparkSqlPeer {
    private static Path directory;
    private static Writer statements;
    private static BufferedReader answers;

    private SparkSqlPeer() {}

    /** Each row as its values joined by {@code |}, with {@code NULL} for a missing one and hex for bytes. */
    public static synchronized List<String> sql(String statement) {
        try {
            if (statements == null) {
                start();
            }
            statements.write(statement.replace('\n', ' ') + "\n");
            statements.flush();
            List<String> rows = new ArrayList<>();
            for (String line = answers.readLine(); !".".equals(line); line = answers.readLine()) {
                if (line == null || line.startsWith("!")) {
                    throw new AssertionError("Spark failed on " + statement + ": "
                            + (line == null ? Files.readString(directory.resolve("log")) : line));
                }
                rows.add(new String(HexFormat.of().parseHex(line.substring(1)), UTF_8));
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void start() throws IOException {
        Path home = Libraries.home("spark-hive");
        directory = Files.createTempDirectory(home, "run");
        try (InputStream source = SparkSqlPeer.class.getResourceAsStream("SparkShell.java")) {
            Files.copy(source, directory.resolve("SparkShell.java"));
        }
        Process shell = LoopbackJvm.start(
                directory, List.of(home.resolve("lib") + "/*"), List.of("SparkShell.java", MetastorePeer.HIVE_2.uri()));
        statements = shell.outputWriter(UTF_8);
        answers = shell.inputReader(UTF_8);
    }
}
