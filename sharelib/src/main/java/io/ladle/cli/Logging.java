package io.ladle.cli;

import java.util.function.Consumer;
import java.util.logging.LogManager;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** Keeps the log off the terminal, whatever log4j.properties a cluster brings, until {@code --verbose} asks for it. */
final class Logging extends AppenderSkeleton {
    private final Consumer<String> lines;
    private final Level usualLevel = Logger.getRootLogger().getLevel();

    private Logging(Consumer<String> lines) {
        this.lines = lines;
    }

    static void silence() {
        System.setProperty("log4j.configuration", "io/ladle/cli/log4j.properties");
        // Drivers log through java.util.logging, and some of their warnings repeat the URL.
        LogManager.getLogManager().reset();
    }

    /** Until it is closed, hands over what Ladle and its libraries log, so that the taker can mask secrets in it. */
    static Logging showDetail(Consumer<String> lines) {
        Logging detail = new Logging(lines);
        Logger.getRootLogger().setLevel(Level.INFO);
        Logger.getRootLogger().addAppender(detail);
        return detail;
    }

    @Override
    protected void append(LoggingEvent event) {
        String[] trace = event.getThrowableStrRep();
        lines.accept(event.getLevel() + " - " + event.getRenderedMessage()
                + (trace == null ? "" : "\n" + String.join("\n", trace)));
    }

    @Override
    public boolean requiresLayout() {
        return false;
    }

    @Override
    public void close() {
        // Log4j closes an appender again when it is collected, by when another call may have set the level.
        if (!closed) {
            closed = true;
            Logger.getRootLogger().removeAppender(this);
            Logger.getRootLogger().setLevel(usualLevel);
        }
    }
}
