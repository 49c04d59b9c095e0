package io.ladle.cli.oozie;

import io.ladle.cli.Arguments;
import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.TransientException;
import io.ladle.row.UsageException;
import io.ladle.store.Volume;
import io.ladle.store.connector.ObjectStore;
import io.ladle.store.connector.StoreSecrets;
import io.ladle.transfer.Errors;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.apache.oozie.action.hadoop.FSLauncherURIHandler;
import org.apache.oozie.action.hadoop.LauncherException;
import org.apache.oozie.action.hadoop.LauncherURIHandler;
import org.apache.oozie.action.hadoop.LauncherURIHandlerFactory;
import picocli.CommandLine.Model.CommandSpec;

/**
 * An action's {@code <prepare>}. It runs on every attempt of every run, so where runs add to what earlier runs
 * imported, a delete of the target would lose rows and a delete of the state would repeat them.
 */
record Prepare(List<Element> steps) {
    private static final String MOST_MATCHES = "oozie.action.fs.glob.max";
    private static final int USUAL_MOST_MATCHES = 1000;

    /**
     * Runs no step if the flags are wrong, or if there is such a delete, whether or not it would find anything yet.
     *
     * @param launcher the launcher's configuration, which names Oozie's handlers for file systems and HCatalog
     */
    void run(List<String> words, Configuration conf, Configuration launcher) throws IOException {
        if (steps.isEmpty()) {
            return;
        }
        Configuration settings = new Configuration(conf);
        settings.addResource("ladle-site.xml");
        Arguments arguments = Arguments.read(words);
        Parser parser = new Parser(Tools.create(arguments.tool()));
        parser.parse(arguments.flags(), settings);
        check(arguments.tool(), parser.commandLine().getCommandSpec(), settings);
        for (Element step : steps) {
            StoreSecrets.refuseKeysIn(step.value());
            try {
                run(step, settings, launcher);
            } catch (LauncherException e) {
                throw failure(step, e);
            }
        }
    }

    private void check(String tool, CommandSpec flags, Configuration settings) throws IOException {
        if (value(flags, "--exec").isPresent()
                && steps.stream().anyMatch(step -> step.name().equals("delete"))) {
            throw new UsageException("A saved job may add to what its earlier runs imported, so its action takes no"
                    + " <delete>. To replace its directory, save the job with --delete-target-dir.");
        }
        if (Stream.of("--chunk-size", "--incremental", "--append")
                .allMatch(flag -> value(flags, flag).isEmpty())) {
            return;
        }
        Optional<String> state = value(flags, "--state");
        for (Element step : steps) {
            if (step.name().equals("delete")) {
                // It may name an HCatalog partition, which no file system can qualify.
                Path pattern = new Path(step.value())
                        .makeQualified(FileSystem.getDefaultUri(settings), Volume.qualify(".", settings));
                Path target = Volume.qualify(target(flags), settings);
                // Any directory in the warehouse may be the target of one of all the tables.
                if (tool.equals("import-all-tables") ? overlaps(pattern, target) : coversTarget(pattern, target)) {
                    throw refusal(step, "the rows that earlier runs imported");
                }
                if (state.isPresent() && overlaps(pattern, Volume.qualify(state.get(), settings))) {
                    throw refusal(step, "the state that says how far the import is");
                }
            }
        }
    }

    private static void run(Element step, Configuration action, Configuration launcher) throws LauncherException {
        Path path = new Path(step.value());
        Configuration conf;
        LauncherURIHandler handler;
        if (ObjectStore.of(path).isPresent()) {
            // A store's endpoint and keys are among the action's settings, which the launcher does not share.
            conf = action;
            ObjectStore.nameConnector(path.toUri().getScheme(), conf);
            conf.setInt(MOST_MATCHES, launcher.getInt(MOST_MATCHES, USUAL_MOST_MATCHES));
            handler = new FSLauncherURIHandler();
        } else {
            conf = launcher;
            handler = new LauncherURIHandlerFactory(launcher).getURIHandler(path.toUri());
        }
        if (step.name().equals("delete")) {
            handler.delete(path.toUri(), conf);
        } else {
            handler.create(path.toUri(), conf);
        }
    }

    private static LadleException failure(Element step, LauncherException thrown) {
        String what = "<prepare> could not " + step.name() + " " + step.value() + ": ";
        if (thrown.getCause() == null) {
            return new FailureException(what + thrown.getMessage(), thrown);
        }
        LadleException cause = Errors.explain(thrown.getCause());
        return cause instanceof TransientException
                ? new TransientException(what + cause.getMessage(), thrown)
                : new FailureException(cause.code(), what + cause.getMessage(), thrown);
    }

    private static Optional<String> value(CommandSpec flags, String name) {
        return Optional.ofNullable(flags.findOption(name))
                .map(option -> option.<Object>getValue())
                .filter(value -> !value.equals(false))
                .map(String::valueOf);
    }

    private static String target(CommandSpec flags) {
        return value(flags, "--external-table-dir")
                .or(() -> value(flags, "--target-dir"))
                .orElseGet(() -> value(flags, "--warehouse-dir").orElse(".") + "/"
                        + value(flags, "--table").orElse(""));
    }

    /** A delete of one named thing inside the target is the user's own affair. */
    static boolean coversTarget(Path pattern, Path target) {
        return overlaps(pattern, target)
                && (pattern.depth() <= target.depth()
                        || new GlobPattern(ancestor(pattern, target.depth() + 1).getName()).hasWildcard());
    }

    /** Whether the pattern can match the directory, something above it or something inside it. */
    static boolean overlaps(Path pattern, Path directory) {
        int depth = Math.min(pattern.depth(), directory.depth());
        return mayShareRoot(pattern, directory)
                && new GlobPattern(ancestor(pattern, depth).toUri().getPath())
                        .matches(ancestor(directory, depth).toUri().getPath());
    }

    /** One name node can go by several names. A bucket has one, but several schemes can lead to it. */
    private static boolean mayShareRoot(Path one, Path other) {
        Optional<ObjectStore> store = ObjectStore.of(one);
        if (store.isEmpty()) {
            return one.toUri().getScheme().equals(other.toUri().getScheme());
        }
        return store.equals(ObjectStore.of(other)) && bucket(one).equals(bucket(other));
    }

    /** On Azure that is the container and the account, without the domain, which differs by scheme. */
    private static String bucket(Path path) {
        return String.valueOf(path.toUri().getAuthority()).replaceFirst("(@[^.]*)\\..*", "$1");
    }

    private static Path ancestor(Path path, int depth) {
        return path.depth() > depth ? ancestor(path.getParent(), depth) : path;
    }

    private static UsageException refusal(Element step, String what) {
        return new UsageException("<prepare> would delete " + step.value() + ", and with it " + what
                + ". Remove that <delete>: Ladle cleans up after a failed attempt itself.");
    }
}
