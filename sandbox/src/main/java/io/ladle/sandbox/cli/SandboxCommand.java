package io.ladle.sandbox.cli;

import io.ladle.sandbox.Checkout;
import io.ladle.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.util.ToolRunner;
import org.apache.oozie.cli.OozieCLI;

/** {@code ladle sandbox} and {@code ladle demo}. */
public final class SandboxCommand {
    private static final String USAGE = """
            Usage: ladle sandbox start|stop|status
                   ladle sandbox oozie ARGS    Oozie's command line, pointed at the sandbox
                   ladle sandbox hdfs ARGS     Hadoop's file system shell, such as: -ls /
                   ladle demo                  the whole product, on a sandbox of its own
            """;

    private final Checkout checkout = Checkout.find();

    /** A link to the scratch directory of this checkout's sandbox. */
    private final Path link = checkout.root().resolve(".sandbox");

    private SandboxCommand() {}

    public static void main(String[] args) throws Exception {
        System.setProperty("log4j.configuration", "io/ladle/sandbox/client-log4j.properties");
        try {
            System.exit(new SandboxCommand().run(List.of(args)));
        } catch (IOException | IllegalStateException e) {
            System.err.println("ladle: " + e.getMessage());
            System.exit(1);
        }
    }

    private int run(List<String> args) throws Exception {
        String command = String.join(" ", args.subList(0, Math.min(2, args.size())));
        List<String> rest = args.subList(Math.min(2, args.size()), args.size());
        return switch (command) {
            case "demo" -> Demo.run(checkout);
            case "sandbox start" -> rest.isEmpty() ? start() : wrongUsage();
            case "sandbox stop" -> rest.isEmpty() ? stop() : wrongUsage();
            case "sandbox status" -> rest.isEmpty() ? describe(running()) : wrongUsage();
            case "sandbox oozie" -> oozie(running(), rest);
            case "sandbox hdfs" -> hdfs(running(), rest);
            case "sandbox --help", "demo --help" -> {
                System.out.print(USAGE);
                yield 0;
            }
            default -> wrongUsage();
        };
    }

    private static int wrongUsage() {
        System.err.print(USAGE);
        return 2;
    }

    private Optional<Sandbox> find() throws IOException {
        return Files.isSymbolicLink(link) ? Sandbox.attach(Files.readSymbolicLink(link)) : Optional.empty();
    }

    private Sandbox running() throws IOException {
        return find().orElseThrow(
                        () -> new IllegalStateException("the sandbox is not running. Start it: ladle sandbox start"));
    }

    private int start() throws IOException {
        if (find().isEmpty()) {
            stop();
            Sandbox sandbox = Sandbox.start(checkout, Sandbox.Lifetime.UNTIL_STOPPED);
            try {
                Files.createSymbolicLink(link, sandbox.directory());
            } catch (IOException e) {
                sandbox.close();
                // Another start may have been quicker.
                if (find().isEmpty()) {
                    throw e;
                }
            }
        }
        return describe(running());
    }

    private int stop() throws IOException {
        find().ifPresent(Sandbox::close);
        // A sandbox that was killed outright leaves its directory.
        if (Files.exists(link.resolve(Sandbox.READY_FILE))) {
            FileUtil.fullyDelete(link.toRealPath().toFile());
        }
        Files.deleteIfExists(link);
        return 0;
    }

    /** Prints lines that can be appended to a job.properties. */
    private static int describe(Sandbox sandbox) {
        System.out.println("nameNode=" + sandbox.nameNode());
        System.out.println("resourceManager=" + sandbox.resourceManager());
        System.out.println("oozieUrl=" + sandbox.oozieUrl());
        System.out.println("hadoopConfDir=" + sandbox.hadoopConfDir());
        return 0;
    }

    static int oozie(Sandbox sandbox, List<String> args) {
        // The token's cache is in the user's home, where it would outlast the sandbox.
        System.setProperty("oozie.auth.token.cache", "false");
        List<String> pointed = new ArrayList<>(args);
        if (!args.isEmpty()
                && !args.contains("-oozie")
                && !List.of("help", "version").contains(args.get(0))) {
            pointed.addAll(1, List.of("-oozie", sandbox.oozieUrl()));
        }
        return new OozieCLI().run(pointed.toArray(String[]::new));
    }

    private static int hdfs(Sandbox sandbox, List<String> args) throws Exception {
        List<String> shellArgs = args.indexOf("dfs") == 0 ? args.subList(1, args.size()) : args;
        return ToolRunner.run(sandbox.configuration(), new FsShell(), shellArgs.toArray(String[]::new));
    }
}
