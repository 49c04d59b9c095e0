package io.ladle.cli.jobs;

import io.ladle.cli.Arguments;
import io.ladle.cli.Call;
import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import io.ladle.cli.sqoop.Flag;
import io.ladle.cli.sqoop.GenericOptions;
import io.ladle.database.Secrets;
import io.ladle.state.Cursor;
import io.ladle.state.JobStore;
import io.ladle.state.Position;
import io.ladle.state.SavedJob;
import io.ladle.state.StateLog;
import io.ladle.transfer.Report;
import io.ladle.transfer.dataset.commit.DirectoryRecovery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** One run of a saved job, with the flags that override the saved ones. */
record JobRun(JobStore store, String name, Call call) {
    /** Giving one of these drops the saved others. */
    private static final List<List<String>> ALTERNATIVES = List.of(
            WithoutSecrets.PASSWORD_FLAGS,
            List.of("--table", "--query"),
            List.of("--target-dir", "--warehouse-dir"),
            List.of("--as-textfile", "--as-avrodatafile", "--as-parquetfile", "--as-orcfile"));

    Report run(List<String> overrides) throws IOException {
        SavedJob job = store.read(name);
        Arguments typed = Arguments.of(
                Stream.concat(Stream.of(job.tool()), overrides.stream()).toList());
        Parser parser = new Parser(Tools.create(job.tool()));
        List<Flag> given = parser.read(typed.flags());

        List<Flag> flags = new ArrayList<>(parser.read(job.flags()));
        flags.removeIf(saved -> given.stream().anyMatch(flag -> displaces(flag, saved)));
        flags.addAll(generic(call.flags()));
        flags.addAll(given);
        // Of two connector arguments the first counts.
        List<String> connector = Stream.concat(typed.connectorArguments().stream(), job.connectorArguments().stream())
                .toList();

        Optional<Path> state = state(job, flags);
        Optional<Flag> lastValue = Flag.find(given, "--last-value");
        if (state.isPresent() && lastValue.isPresent() && Flag.isAmong(flags, "--dry-run")) {
            flags.removeIf(flag -> flag.name().equals("--state"));
            return call.run(arguments(job, flags, connector));
        }
        if (state.isPresent() && !Flag.isAmong(flags, "--state")) {
            flags.add(new Flag("--state", state.get().toString()));
        }
        Arguments arguments = arguments(job, flags, connector);
        return state.isPresent() && lastValue.isPresent()
                ? runFrom(lastValue.get().text(), state.get(), flags, arguments)
                : call.run(arguments);
    }

    /** Where a job with these flags keeps its position; empty if it has none. */
    Optional<Path> state(SavedJob job, List<Flag> flags) throws IOException {
        if (!job.tool().equals("import")) {
            return Optional.empty();
        }
        Optional<Flag> named = Flag.find(flags, "--state");
        if (named.isPresent()) {
            return Optional.of(call.path(named.get().text()));
        }
        boolean resumes = Flag.isAmong(flags, "--incremental") || Flag.isAmong(flags, "--chunk-size");
        return resumes ? Optional.of(store.state(name)) : Optional.empty();
    }

    static List<Flag> generic(List<Flag> flags) {
        return flags.stream()
                .filter(flag -> GenericOptions.NAMES.contains(flag.name()))
                .toList();
    }

    /** A state wins over a saved {@code --last-value}. One that is given for this run must win over the state. */
    private Report runFrom(String lastValue, Path state, List<Flag> flags, Arguments arguments) throws IOException {
        StateLog stateLog = StateLog.open(state, call.conf());
        stateLog.settle(new DirectoryRecovery(call.conf()));
        String runId = Flag.find(flags, "--run-id")
                .map(Flag::text)
                .orElse(call.invocation().identity().id());
        if (stateLog.isNew() || stateLog.deliveredBy(runId).isPresent()) {
            return call.run(arguments);
        }
        boolean inclusive = Flag.find(flags, "--incremental")
                .filter(mode -> mode.text().equalsIgnoreCase("lastmodified"))
                .isPresent();
        Position before = stateLog.position();
        Cursor start = inclusive ? Cursor.from(lastValue) : Cursor.after(lastValue);
        stateLog.set(stateLog.position().withCursor(start));
        try {
            return call.run(arguments);
        } catch (IOException | RuntimeException e) {
            StateLog after = StateLog.open(state, call.conf());
            if (!after.newest().event().isUnderWay()
                    && after.position().cursor().equals(start)) {
                after.set(before);
            }
            throw e;
        }
    }

    private static Arguments arguments(SavedJob job, List<Flag> flags, List<String> connector) {
        return new Arguments(job.tool(), flags.stream().map(Flag::word).toList(), connector);
    }

    private static boolean displaces(Flag given, Flag saved) {
        if (given.name().equals("--connect") && saved.name().equals("-P")) {
            return !Secrets.maskUrl(given.text()).equals(given.text());
        }
        return !GenericOptions.NAMES.contains(given.name())
                && (given.name().equals(saved.name())
                        || ALTERNATIVES.stream()
                                .anyMatch(group -> group.contains(given.name()) && group.contains(saved.name())));
    }
}
