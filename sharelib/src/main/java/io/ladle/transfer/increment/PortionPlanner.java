package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.state.Cursor;
import io.ladle.state.Portion;
import io.ladle.state.Span;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Optional;

/** Chooses the next keys, inside the snapshot that will read them. Each step is an index probe, or a chunk's worth. */
record PortionPlanner(CheckColumn check, Increment.Mode mode, long chunkSize, HighWaterMark ceiling) {

    /** Empty if no row lies ahead of the cursor. */
    Optional<Advance> advance(Cursor from) throws SQLException {
        String limit = ceiling.key();
        if (limit == null) {
            return Optional.empty();
        }
        Selection safe = check.atMost(check.beyond(ceiling.due(), from), limit);
        Optional<String> found = check.least(safe);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        String least = found.get();
        String first = least;
        if (mode == Increment.Mode.ROW_CHUNKS) {
            Optional<String> last = check.nth(safe, chunkSize);
            if (last.isPresent()) {
                return Optional.of(new Advance(upTo(from, last.get()), least, least, last.get(), chunkSize));
            }
        } else if (mode == Increment.Mode.RANGE_CHUNKS) {
            KeyScale scale = check.scale();
            Optional<BigDecimal> start = rangeStart(from, least);
            if (start.isEmpty()) {
                return Optional.of(new Advance(upTo(from, least), least, least, least, -1));
            }
            BigDecimal end = start.get().add(BigDecimal.valueOf(chunkSize));
            first = check.kind().isInteger() ? scale.key(start.get()) : least;
            if (scale.measure(limit).map(most -> end.compareTo(most) <= 0).orElse(true)) {
                String endKey = scale.key(end);
                String inside = check.kind().isInteger()
                        ? scale.key(end.subtract(BigDecimal.ONE))
                        : check.greatest(check.below(safe, endKey)).orElse(first);
                return Optional.of(new Advance(new Span(from, Cursor.from(endKey)), least, first, inside, -1));
            }
        }
        String last = check.greatest(safe).orElse(least);
        return Optional.of(new Advance(upTo(from, last), least, first, last, -1));
    }

    /** As {@link Portion#rowsLeft} has it. */
    long rowsBeyond(Cursor cursor) throws SQLException {
        Selection rest = check.beyond(ceiling.due(), cursor);
        if ((!mode.isChunked() && !ceiling.isHeldBack()) || check.least(rest).isEmpty()) {
            return 0;
        }
        long estimate = check.database().source().estimate(rest).rows();
        return estimate > 0 ? estimate : -1;
    }

    /** Where the range that holds the first key starts. Empty ranges before it are passed over. */
    private Optional<BigDecimal> rangeStart(Cursor from, String firstKey) {
        BigDecimal size = BigDecimal.valueOf(chunkSize);
        KeyScale scale = check.scale();
        return scale.measure(firstKey).map(first -> {
            BigDecimal origin =
                    Optional.ofNullable(from.key()).flatMap(scale::measure).orElse(first);
            return origin.add(
                    first.subtract(origin).divide(size, 0, RoundingMode.FLOOR).multiply(size));
        });
    }

    private Span upTo(Cursor from, String last) {
        Optional<String> next = check.kind().isInteger() ? check.scale().successor(last) : Optional.empty();
        return new Span(from, next.map(Cursor::from).orElse(Cursor.after(last)));
    }
}
