package io.ladle.cli;

import java.time.Instant;
import java.util.function.Consumer;
import java.util.logging.LogManager;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.jspecify.annotations.Nullable;

/** Keeps the log off the terminal, whatever log4j.properties a cluster brings, until {@code --verbose} asks for it. */
final class Logging extends AppenderSkeleton {
    private final Consumer<String> lines;
    private final Logger logger;
    private final @Nullable Level usualLevel;

    /** Until it is closed, it hands over what is logged, so that the taker can mask secrets in it. */
    private Logging(Logger logger, Consumer<String> lines) {
        this.lines = lines;
        this.logger = logger;
        usualLevel = logger.getLevel();
        logger.setLevel(Level.INFO);
        logger.addAppender(this);
    }

    static void silence() {
        System.setProperty("log4j.configuration", "io/ladle/cli/log4j.properties");
        // Drivers log through java.util.logging, and some of their warnings repeat the URL.
        LogManager.getLogManager().reset();
    }

    /** Ladle's own log. A launcher's syslog will not do: Hadoop keeps it in memory, and Oozie exits without writing it. */
    static Logging showSteps(Consumer<String> lines) {
        return new Logging(Logger.getLogger("io.ladle"), lines);
    }

    /** The libraries' log as well. */
    static Logging showDetail(Consumer<String> lines) {
        return new Logging(Logger.getRootLogger(), lines);
    }

    @Override
    protected void append(LoggingEvent event) {
        String[] trace = event.getThrowableStrRep();
        lines.accept(Instant.ofEpochMilli(event.getTimeStamp()) + " " + event.getLevel() + " "
                + event.getRenderedMessage() + (trace == null ? "" : "\n" + String.join("\n", trace)));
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
            logger.removeAppender(this);
            logger.setLevel(usualLevel);
        }
    }
}
