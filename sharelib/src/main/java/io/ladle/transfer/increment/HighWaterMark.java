package io.ladle.transfer.increment;

import io.ladle.database.OpenWriters;
import io.ladle.database.Selection;
import io.ladle.database.Source;
import io.ladle.row.Kind;
import io.ladle.state.Cursor;
import io.ladle.state.Position;
import io.ladle.transfer.Run;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The greatest key that is safe to import. A transaction can take a key and commit after a greater one is visible. So
 * the greatest key is read first, then the transactions that are open get time to end, and only then comes the snapshot.
 *
 * @param due the rows that are old enough to be taken at all
 * @param key null if no key is safe
 */
record HighWaterMark(Selection due, @Nullable String key) {
    private static final Duration NAP = Duration.ofMillis(100);

    static HighWaterMark await(
            Selection rows, CheckColumn check, Increment increment, Position position, ZoneId zone, Run run)
            throws SQLException {
        Source source = check.database().source();
        boolean followsClock = check.kind().isTimestamp() || check.kind() == Kind.DATE;
        Selection due = rows;
        // One row dated in the future would otherwise carry the mark past every change that is still to come.
        if (followsClock
                && (increment.mode() == Increment.Mode.LASTMODIFIED
                        || !increment.lag().isZero())) {
            String latest = new KeyScale(check.column().type()).at(source.now().minus(increment.lag()), zone);
            due = check.atMost(rows, latest);
            if (increment.lag().isZero()
                    && check.least(check.above(rows, latest)).isPresent()) {
                run.note("Rows with " + check.column().name() + " after " + latest + " wait until their time comes."
                        + (check.kind() == Kind.ZONED_TIMESTAMP
                                ? ""
                                : " If its clock is not in " + zone + ", pass --time-zone."));
            }
        }

        Cursor cursor = position.cursor();
        String settled = position.settledKey();
        Selection ahead = check.beyond(due, cursor);
        if (settled != null
                && increment.mode() == Increment.Mode.ROW_CHUNKS
                && check.nth(check.below(ahead, settled), position.chunkSize()).isPresent()) {
            return new HighWaterMark(due, settled);
        }
        Optional<String> greatest = check.greatest(ahead);
        if (greatest.isEmpty()) {
            return new HighWaterMark(due, settled);
        }
        if (!followsClock) {
            sleep(increment.lag(), run);
        } else if (increment.state() == null
                && check.kind().isTimestamp()
                && check.column().type().scale() == 0) {
            // With no state to remember the newest second's rows, that second has to be over.
            sleep(Duration.ofSeconds(1), run);
        }
        OpenWriters writers = source.awaitWriters(rows, check.column(), increment.patience());
        if (writers instanceof OpenWriters.StillOpen open) {
            run.note("The newest rows wait for the next run, because open transactions may still commit smaller keys: "
                    + String.join("; ", open.holders()) + ".");
            return new HighWaterMark(due, settled);
        }
        if (writers instanceof OpenWriters.Invisible invisible
                && increment.lag().isZero()) {
            run.note(invisible.reason() + " If the table is being written to, pass --lag with the length of its"
                    + " longest transaction.");
        }
        return new HighWaterMark(due, greatest.get());
    }

    private static void sleep(Duration duration, Run run) {
        long end = System.nanoTime() + duration.toNanos();
        for (long left = duration.toNanos(); left > 0; left = end - System.nanoTime()) {
            run.cancellation().check();
            LockSupport.parkNanos(Math.min(left, NAP.toNanos()));
        }
    }
}
