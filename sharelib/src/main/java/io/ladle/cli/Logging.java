package io.ladle.cli;

import java.util.logging.LogManager;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;

/** Keeps the libraries' logs off the terminal, whatever log4j.properties a cluster's configuration brings. */
final class Logging {
    private Logging() {}

    static void silence() {
        System.setProperty("log4j.configuration", "io/ladle/cli/log4j.properties");
        // Drivers log through java.util.logging, and some of their warnings repeat the URL.
        LogManager.getLogManager().reset();
    }

    static void showDetail() {
        Logger.getRootLogger().setLevel(Level.INFO);
    }
}
