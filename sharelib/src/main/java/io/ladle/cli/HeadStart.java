package io.ladle.cli;

import io.ladle.database.Dialects;
import org.apache.hadoop.conf.Configuration;

/**
 * Does the slow parts of a JVM's start on other cores while the flags are being parsed. Nothing depends on it: what
 * fails here fails again, with a proper message, when the tool gets there.
 */
public final class HeadStart {
    private HeadStart() {}

    /** Loads the driver for a JDBC URL among the words. */
    public static void onDriver(Iterable<String> words) {
        for (String word : words) {
            if (word.startsWith("jdbc:") || word.startsWith("--connect=jdbc:")) {
                start(() -> Dialects.warmUp(word.substring(word.indexOf("jdbc:"))));
            }
        }
    }

    /** Reads Hadoop's XML files. */
    static void onConfiguration(Configuration conf) {
        start(conf::size);
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "ladle-head-start");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, error) -> {});
        thread.start();
    }
}
