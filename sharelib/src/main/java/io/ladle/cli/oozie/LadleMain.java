package io.ladle.cli.oozie;

import io.ladle.cli.Invocation;
import io.ladle.cli.Ladle;
import io.ladle.cli.Outcome;
import io.ladle.format.Conventions;
import io.ladle.row.LadleException;
import io.ladle.transfer.Errors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** The main class that Oozie's launcher calls for a {@code <ladle>} action. */
public final class LadleMain {
    private LadleMain() {}

    /** The launcher reports an exit code or a message, never both. The executor takes this message apart. */
    private static final class Exit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Exit(Outcome outcome) {
            super("ladle exit " + outcome.exitCode() + ": " + outcome.message(), null, false, false);
        }
    }

    public static void main(String[] ignored) throws IOException {
        Launcher launcher = Launcher.load();
        Outcome outcome = run(launcher);
        if (outcome.exitCode() != 0) {
            throw new Exit(outcome);
        }
        launcher.publish(outcome.data());
    }

    private static Outcome run(Launcher launcher) {
        Configuration conf = launcher.conf();
        try {
            launcher.killJobsOfEarlierAttempts();
            List<String> words = ActionCommand.words(take(conf, "ladle.action.command"));
            Prepare prepare = new Prepare(take(conf, "ladle.action.prepare"));
            prepare.check(words, conf);
            prepare.run(launcher.settings());
            return Ladle.run(
                    words, new Invocation(conf, System.out, System.err, launcher.identity(), Conventions.LADLE));
        } catch (IOException | RuntimeException e) {
            LadleException error = Errors.explain(e);
            return new Outcome(error.exitCode(), Map.of(), error.getMessage());
        }
    }

    /** Child jobs have no use for these. */
    private static List<Element> take(Configuration conf, String name) {
        List<Element> elements = Element.decode(conf.get(name, ""));
        conf.unset(name);
        return elements;
    }
}
