package io.ladle.cli;

import io.ladle.transfer.Progress;
import io.ladle.transfer.Report;
import java.io.PrintStream;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** A bar that redraws itself on a terminal, and a plain line now and then in a log. */
final class ProgressDisplay {
    private static final int BAR_WIDTH = 20;
    private static final long REDRAW_MILLIS = 250;
    private static final long LINE_MILLIS = 10_000;
    private static final String ERASE_LINE = "\r\033[K";

    private final Progress progress;
    private final PrintStream err;
    private final boolean onTerminal;
    private @Nullable Timer timer;
    private long startedAt;
    private boolean barShown;

    @SuppressWarnings({"SystemConsoleNull", "ReferenceEquality"}) // On Java 17, no console means no terminal.
    ProgressDisplay(Progress progress, PrintStream err) {
        this.progress = progress;
        this.err = err;
        this.onTerminal = err == System.err && System.console() != null && !"dumb".equals(System.getenv("TERM"));
    }

    synchronized void start() {
        if (timer != null) {
            return;
        }
        startedAt = System.nanoTime();
        timer = new Timer("ladle-progress", true);
        TimerTask tick = new TimerTask() {
            @Override
            public void run() {
                draw();
            }
        };
        long period = onTerminal ? REDRAW_MILLIS : LINE_MILLIS;
        timer.schedule(tick, period, period);
    }

    synchronized void println(String line) {
        erase();
        err.println(line);
    }

    synchronized void stop() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        erase();
    }

    private synchronized void draw() {
        if (timer == null) {
            return;
        }
        double seconds = (System.nanoTime() - startedAt) / 1e9;
        OptionalDouble fraction = progress.fraction();
        String line = Report.count(progress.rows(), "row") + ", "
                + Report.count((long) (progress.rows() / seconds), "row") + "/s";
        if (fraction.orElse(0) > 0) {
            double done = fraction.orElseThrow();
            long left = Math.round(seconds / done - seconds);
            line = String.format(
                    Locale.ROOT, "%3d%%  %s, %d:%02d left", (int) (done * 100), line, left / 60, left % 60);
            if (onTerminal) {
                int filled = (int) (done * BAR_WIDTH);
                line = "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + line;
            }
        }
        if (onTerminal) {
            err.print(ERASE_LINE + line);
            err.flush();
            barShown = true;
        } else {
            err.println(line.strip());
        }
    }

    private void erase() {
        if (barShown) {
            err.print(ERASE_LINE);
            err.flush();
            barShown = false;
        }
    }
}
