package io.ladle.cli.jobs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.cli.Arguments;
import io.ladle.cli.Call;
import io.ladle.cli.Parser;
import io.ladle.cli.Tool;
import io.ladle.cli.Tools;
import io.ladle.cli.flags.ConnectorFlags;
import io.ladle.cli.sqoop.Flag;
import io.ladle.format.Conventions;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import io.ladle.state.JobStore;
import io.ladle.state.SavedJob;
import io.ladle.store.Json;
import io.ladle.transfer.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "job", description = "Save a command line under a name, and run it again from where it stopped.")
public final class JobTool implements Tool {
    private static final String CONVENTIONS = "--conventions";

    @Option(names = "--create", paramLabel = "NAME", description = "Save the tool and the flags that follow --.")
    @Nullable
    String create;

    @Option(names = "--exec", paramLabel = "NAME", description = "Run a job. Flags after -- override the saved ones.")
    @Nullable
    String exec;

    @Option(names = "--show", paramLabel = "NAME", description = "Print a job's flags and its last value.")
    @Nullable
    String show;

    @Option(names = "--delete", paramLabel = "NAME", description = "Delete a job and its last value.")
    @Nullable
    String delete;

    @Option(names = "--list", description = "List the jobs.")
    boolean list;

    @Mixin
    MetastoreFlag metastore;

    @Override
    public Report run(Call call) throws IOException {
        if (Stream.of(create, exec, show, delete).filter(Objects::nonNull).count() != (list ? 0 : 1)) {
            throw new UsageException("Give one of --create, --exec, --show, --delete and --list.");
        }
        JobStore store = metastore.open(call);
        if (create != null) {
            return create(store, create, call);
        }
        if (exec != null) {
            return new JobRun(store, exec, call).run(call.connectorArguments());
        }
        if (show != null) {
            return JobView.of(store, show, call).report();
        }
        if (delete != null) {
            // As in Sqoop, a script may delete a job before it creates it for the first time.
            return Report.of((store.delete(delete) ? "Deleted the job " : "There was no job ") + delete + ".");
        }
        List<String> names = store.names();
        ObjectNode data = Json.object();
        names.forEach(data.putArray("jobs")::add);
        return new Report(
                String.join(
                        "\n  ",
                        Stream.concat(Stream.of("Available jobs:"), names.stream())
                                .toList()),
                data);
    }

    private static Report create(JobStore store, String name, Call call) throws IOException {
        if (call.connectorArguments().isEmpty()) {
            throw new UsageException("--create needs what to save: ladle job --create NAME -- import FLAGS");
        }
        Arguments typed = Arguments.of(call.connectorArguments());
        List<String> words = new ArrayList<>();
        JobRun.generic(call.flags()).forEach(flag -> words.add(flag.word()));
        words.addAll(typed.flags());
        if (!store.create(name, checked(new Arguments(typed.tool(), words, typed.connectorArguments()), call))) {
            throw new FailureException("The job " + name + " exists in " + store.directory() + ". Delete it first.");
        }
        return Report.of("Saved the job " + name + " in " + store.directory() + ".");
    }

    /** The command line as it is stored, if its tool would take it. */
    static SavedJob checked(Arguments arguments, Call call) throws IOException {
        Tool tool = Tools.create(arguments.tool());
        if (tool instanceof JobTool) {
            throw new UsageException("A job cannot run the job tool.");
        }
        Parser parser = new Parser(tool);
        parser.parse(arguments.flags(), new Configuration(call.conf())).forEach(call::note);
        ConnectorFlags.parse(arguments.connectorArguments());
        List<Flag> flags = WithoutSecrets.of(parser.read(arguments.flags()), call::note);
        // Its next files must be like its first, by whichever name the command is called then.
        if (call.invocation().conventions() == Conventions.SQOOP
                && parser.commandLine().getCommandSpec().findOption(CONVENTIONS) != null
                && !Flag.isAmong(flags, CONVENTIONS)) {
            flags.add(new Flag(CONVENTIONS, call.conf().get("ladle.conventions", "sqoop")));
        }
        return new SavedJob(arguments.tool(), flags.stream().map(Flag::word).toList(), arguments.connectorArguments());
    }
}
