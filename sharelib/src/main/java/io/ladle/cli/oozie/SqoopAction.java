package io.ladle.cli.oozie;

import io.ladle.cli.HeadStart;
import io.ladle.cli.Invocation;
import io.ladle.cli.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.oozie.action.hadoop.ActionUtils;

/** Runs the command of a stock {@code <sqoop>} action. */
public final class SqoopAction {
    private static final String ARGUMENTS = "oozie.sqoop.args";

    private SqoopAction() {}

    public static void run() throws IOException {
        Launcher launcher = Launcher.load();
        Outcome outcome = launcher.run(() -> call(launcher));
        Launcher.reportChildJobs(outcome);
        Launcher.end(outcome);
    }

    private static Outcome call(Launcher launcher) throws IOException {
        Configuration conf = launcher.conf();
        List<String> words = takeWords(conf);
        HeadStart.onDriver(words);

        return launcher.call(words, Invocation.Caller.SQOOP_ACTION);
    }

    /** They may hold a password, so they must not reach a child job's configuration. */
    private static List<String> takeWords(Configuration conf) {
        List<String> words = new ArrayList<>();
        for (String word : ActionUtils.getStrings(conf, ARGUMENTS)) {
            // Oozie cuts a <command> at spaces alone, which leaves its line breaks on the words.
            if (word.isEmpty() || !word.isBlank()) {
                words.add(word.strip());
            }
        }
        conf.getPropsWithPrefix(ARGUMENTS).keySet().forEach(suffix -> conf.unset(ARGUMENTS + suffix));
        return words;
    }
}
