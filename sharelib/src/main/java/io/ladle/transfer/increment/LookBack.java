package io.ladle.transfer.increment;

import io.ladle.database.LogPosition;
import io.ladle.database.Selection;
import io.ladle.row.TransientException;
import io.ladle.state.Account;
import io.ladle.state.Cursor;
import io.ladle.state.Moment;
import io.ladle.state.Seen;
import io.ladle.state.SideFiles;
import io.ladle.state.Span;
import io.ladle.state.Witnesses;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks a state's account against the database, takes the rows that have arrived behind the cursor, and enters those
 * that the cursor is passing. Each key is watched in one way: by a gap, by a bucket, or no longer.
 */
final class LookBack {
    /** At a first run, at least so many rows are watched, however old their dates are. */
    private static final long FEW_ROWS = 10_000;

    private final Look look;
    private final CheckColumn check;
    private final SideFiles files;
    private final Moment now;
    private final Picker picker;
    private final Account before;
    private final boolean isNew;
    private final GapWatch gaps;
    private final BucketWatch buckets;
    private boolean isBehind;

    /** @param due the rows whose time has come */
    LookBack(Look look, @Nullable Account stored, Selection due, Instant time, SideFiles files, Picker picker)
            throws SQLException, IOException {
        this.look = look;
        this.check = look.check();
        this.files = files;
        this.picker = picker;
        isNew = stored == null;
        before = stored == null
                ? new Account(
                        0,
                        check.column().name(),
                        look.filter(),
                        0,
                        watchFrom(due, time),
                        look.fingerprint().recipe(),
                        List.of(),
                        SideFiles.NONE,
                        null)
                : stored;
        now = new Moment(time.truncatedTo(ChronoUnit.SECONDS), before.runs() + 1);
        gaps = new GapWatch(
                look,
                files.read(before.gaps()),
                KeyRuns.parse(before.watchedFrom()).orElse(Long.MIN_VALUE),
                now);
        buckets = new BucketWatch(look, files, now, picker);
    }

    /** @param log where the server stood before the snapshot; null if it does not tell */
    void takeLateRows(Cursor cursor, @Nullable LogPosition log) throws SQLException, IOException {
        isBehind = log != null && log.isReplaying() && log.offset() < before.logOffset();
        if (isBehind
                && (hasNewFilter() || !before.recipe().equals(look.fingerprint().recipe()))) {
            throw new TransientException("The columns or the filter have changed, and this standby is behind what an"
                    + " earlier run has seen. Try again when it has caught up.");
        }
        if (isBehind) {
            look.run().note("This standby is behind what an earlier run has seen, so late rows wait for a later run.");
            buckets.keep(before);
            return;
        }
        buckets.takeLateRows(before, cursor.line());
        if (hasNewFilter()) {
            // The rows that only the new filter lets in are not owed, so their gaps close with nothing taken.
            gaps.takeLateRows(new Picker(look));
        } else {
            for (Span scattered : gaps.takeLateRows(picker)) {
                buckets.adopt(scattered, Seen.NONE);
            }
        }
        String key = cursor.key();
        if (key != null && !cursor.atKey().isEmpty()) {
            buckets.adopt(new Span(Cursor.from(key), Cursor.after(key)), cursor.atKey());
        }
        Seen withoutKey = cursor.withoutKey();
        boolean isWatched =
                before.buckets().stream().anyMatch(bucket -> !bucket.span().hasKeys());
        if (withoutKey == null || isWatched || !check.column().nullable()) {
            return;
        }
        if (isNew && cursor.equals(Cursor.BEGINNING)) {
            buckets.takeRowsWithoutKey();
        } else {
            buckets.adopt(Span.WITHOUT_KEY, withoutKey);
        }
    }

    void takeNewRows(Advance advance) throws SQLException, IOException {
        Span span = advance.span();
        String edge = before.watchedFrom();
        Optional<GapWatch.Keys> keys = integers(span, advance.least(), advance.rows());
        if (edge != null && !reaches(span, edge)) {
            takeOldRows(span, keys);
            return;
        }
        if (keys.isPresent() && check.isUnique() && gaps.takeIfThereIsRoom(keys.get(), picker)) {
            return;
        }
        if (edge != null && check.least(check.below(look.rows(span), edge)).isPresent()) {
            Span old = new Span(span.from(), Cursor.from(edge));
            takeOldRows(old, integers(old, advance.least(), -1));
            span = new Span(old.to(), span.to());
        }
        buckets.takeNewRows(span);
    }

    boolean isWorthRecording() {
        return buckets.isWorthRecording() || hasNewFilter();
    }

    /** @param logOffset where the server stood after the snapshot */
    Account stage(@Nullable Witnesses witnesses, long logOffset) {
        return new Account(
                now.run(),
                before.column(),
                look.filter(),
                isBehind ? before.logOffset() : logOffset,
                before.watchedFrom(),
                look.fingerprint().recipe(),
                buckets.stage(),
                gaps.stage(before.gaps(), files),
                witnesses);
    }

    private boolean hasNewFilter() {
        return !before.filter().equals(look.filter());
    }

    /** A range of keys may end in values that no row has yet. */
    private boolean reaches(Span span, String key) throws SQLException {
        String end = Objects.requireNonNull(span.to().key());
        return (KeyScale.measures(check.kind()) && check.scale().isLess(key, end))
                || check.least(look.rows(new Span(Cursor.from(key), span.to()))).isPresent();
    }

    private void takeOldRows(Span span, Optional<GapWatch.Keys> keys) throws SQLException, IOException {
        if (keys.isPresent()) {
            gaps.take(keys.get(), picker);
        } else {
            picker.takeAll(span);
        }
    }

    private Optional<GapWatch.Keys> integers(Span span, String leastKey, long rows) {
        Optional<Long> first = check.firstInteger(span.from());
        Optional<Long> least = KeyRuns.parse(leastKey);
        Optional<Long> next = check.firstInteger(span.to());
        return first.isPresent() && least.isPresent() && next.isPresent()
                ? Optional.of(new GapWatch.Keys(first.get(), least.get(), next.get() - 1, rows))
                : Optional.empty();
    }

    /** A first run cannot know how long the rows have been there, and must not fingerprint a whole history. */
    private @Nullable String watchFrom(Selection due, Instant time) throws SQLException {
        if (!check.followsClock()) {
            return check.nthGreatest(due, BucketWatch.NEWEST_ROWS).orElse(null);
        }
        KeyScale scale = check.scale();
        Selection past = check.atMost(due, scale.at(time, ZoneOffset.MAX));
        Optional<String> dayBefore = check.greatest(past).flatMap(key -> scale.minus(key, Moment.LOOK_BACK));
        if (dayBefore.isEmpty()
                || check.nth(check.above(past, dayBefore.get()), FEW_ROWS).isEmpty()) {
            return check.nthGreatest(past, FEW_ROWS).orElse(null);
        }
        return dayBefore.get();
    }
}
