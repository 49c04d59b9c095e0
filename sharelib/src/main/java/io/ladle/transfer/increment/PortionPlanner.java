package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.row.Kind;
import io.ladle.state.Cursor;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import io.ladle.state.Seen;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the next rows, inside the snapshot that will read them. Each step is an index probe, or a chunk's worth. */
record PortionPlanner(Selection rows, CheckColumn check, Increment increment, KeyGroups groups, Run run) {
    /** By then a date is over in every time zone. */
    private static final Duration DATE_IS_OVER = Duration.ofHours(12);

    /** The keys that a portion covers, and the cursor after them. */
    private record Span(String first, String last, Cursor next) {}

    /** With nothing new, the portion ends where it starts. */
    Portion next(Position position, HighWaterMark ceiling) throws SQLException, IOException {
        Cursor from = position.cursor();
        Seen atStart = lookAgainAtStart(from);
        Seen withoutKey = lookAgainWithoutKey(from);
        boolean stragglers = KeyGroups.hasNewRows(from.atKey(), atStart);
        boolean keyless = withoutKey != null
                && KeyGroups.hasNewRows(Objects.requireNonNullElse(from.withoutKey(), Seen.NONE), withoutKey);

        String start = Objects.requireNonNullElse(from.key(), "");
        Optional<Span> span = span(position, ceiling);
        Cursor to = from;
        if (span.isPresent()) {
            to = span.get().next().withoutKey(withoutKey);
        } else if (stragglers || keyless) {
            to = new Cursor(from.key(), from.inclusive(), atStart, withoutKey);
        }
        Selection rest = check.beyond(ceiling.due(), to);
        long rowsLeft = 0;
        if (hasRowsToTake(rest)) {
            long estimate = check.database().source().estimate(rest).rows();
            rowsLeft = estimate > 0 ? estimate : -1;
        }
        return new Portion(
                increment.mode().isChunked() && !to.equals(from) ? position.nextChunk() : 0,
                from,
                to,
                stragglers ? start : span.map(Span::first).orElse(start),
                span.map(Span::last).orElse(stragglers ? start : ""),
                rowsLeft);
    }

    private Seen lookAgainAtStart(Cursor from) throws SQLException, IOException {
        String key = from.key();
        return key == null || from.atKey().isEmpty()
                ? Seen.NONE
                : groups.again(
                        check.equalTo(rows, key),
                        from.atKey(),
                        "with " + check.column().name() + " " + key);
    }

    private @Nullable Seen lookAgainWithoutKey(Cursor from) throws SQLException, IOException {
        Seen before = from.withoutKey();
        if (!check.column().nullable()) {
            return before;
        }
        String what = "with no " + check.column().name();
        if (before != null) {
            return groups.again(check.missing(rows), before, what);
        }
        long count = check.database().source().count(check.missing(rows));
        if (count > 0) {
            run.note("Leaving out " + Report.count(count, "row") + " " + what + ", as the load has a chosen start.");
        }
        return null;
    }

    private Optional<Span> span(Position position, HighWaterMark ceiling) throws SQLException, IOException {
        String limit = ceiling.key();
        if (limit == null) {
            return Optional.empty();
        }
        Selection safe = check.atMost(check.beyond(ceiling.due(), position.cursor()), limit);
        Optional<String> least = check.least(safe);
        if (least.isEmpty()) {
            return Optional.empty();
        }
        String first = least.get();
        Optional<String> last = Optional.empty();
        if (increment.mode() == Increment.Mode.ROW_CHUNKS) {
            last = check.nth(safe, position.chunkSize());
        } else if (increment.mode() == Increment.Mode.RANGE_CHUNKS) {
            Optional<BigDecimal> start = rangeStart(position, first);
            if (start.isEmpty()) {
                return upTo(first, first, safe);
            }
            BigDecimal end = start.get().add(BigDecimal.valueOf(position.chunkSize()));
            first = check.kind().isInteger() ? scale().key(start.get()) : first;
            if (scale().measure(limit).map(most -> end.compareTo(most) <= 0).orElse(true)) {
                String endKey = scale().key(end);
                String inside = check.kind().isInteger()
                        ? scale().key(end.subtract(BigDecimal.ONE))
                        : check.greatest(check.below(safe, endKey)).orElse(first);
                return Optional.of(new Span(first, inside, Cursor.from(endKey)));
            }
        }
        return upTo(first, last.isPresent() ? last.get() : check.greatest(safe).orElse(first), safe);
    }

    /** Where the range that holds the first key starts. Empty ranges before it are passed over. */
    private Optional<BigDecimal> rangeStart(Position position, String firstKey) {
        BigDecimal size = BigDecimal.valueOf(position.chunkSize());
        return scale().measure(firstKey).map(first -> {
            BigDecimal origin = Optional.ofNullable(position.cursor().key())
                    .flatMap(scale()::measure)
                    .orElse(first);
            return origin.add(
                    first.subtract(origin).divide(size, 0, RoundingMode.FLOOR).multiply(size));
        });
    }

    /** More rows may yet come with the newest key, unless the column is unique. The cursor then remembers the old ones. */
    private Optional<Span> upTo(String first, String last, Selection safe) throws SQLException, IOException {
        boolean mayGrow = increment.state() != null
                && !check.isUnique()
                && check.least(check.above(safe, last)).isEmpty();
        if (!mayGrow) {
            Optional<String> next = check.kind().isInteger() ? scale().successor(last) : Optional.empty();
            return Optional.of(new Span(first, last, next.map(Cursor::from).orElse(Cursor.after(last))));
        }
        Seen seen = groups.of(check.equalTo(rows, last));
        if (seen.knowsEachRow() || !isStillToday(last)) {
            return Optional.of(new Span(first, last, new Cursor(last, true, seen, null)));
        }
        run.note("The " + Report.count(seen.rows(), "row") + " of " + last + " wait until that day is over.");
        return check.greatest(check.below(safe, last)).map(earlier -> new Span(first, earlier, Cursor.from(last)));
    }

    private boolean hasRowsToTake(Selection rest) throws SQLException {
        Optional<String> next = check.least(rest);
        return next.isPresent()
                && !(isStillToday(next.get())
                        && check.least(check.above(rest, next.get())).isEmpty()
                        && check.nth(rest, Seen.MOST_DIGESTS + 1L).isPresent());
    }

    private boolean isStillToday(String key) throws SQLException {
        if (check.kind() != Kind.DATE) {
            return false;
        }
        String today = scale().at(check.database().source().now().minus(DATE_IS_OVER), ZoneOffset.UTC);
        BigDecimal firstOpenDay = scale().measure(today).orElseThrow();
        return scale().measure(key).map(day -> day.compareTo(firstOpenDay) >= 0).orElse(false);
    }

    private KeyScale scale() {
        return new KeyScale(check.column().type());
    }
}
