package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.state.Cursor;
import io.ladle.state.Portion;
import io.ladle.state.Seen;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A portion, as selections.
 *
 * @param body the rows that are taken whole; null if there are none
 * @param edges the key values of which only some rows are taken
 * @param keyRange the column on which the body is a narrow range, if it is
 */
public record Scope(
        @Nullable Selection body,
        List<Edge> edges,
        @Nullable String keyRange) {
    public record Edge(Selection group, Arrivals arrivals) {}

    static Scope all(Selection rows) {
        return new Scope(rows, List.of(), null);
    }

    static Scope of(Portion portion, Selection rows, CheckColumn check) {
        Cursor from = portion.from();
        Cursor to = portion.to();
        String start = from.key();
        String end = to.key();
        boolean resumesKey = !from.atKey().isEmpty();
        boolean staysOnKey = Objects.equals(start, end) && to.inclusive();

        List<Edge> edges = new ArrayList<>();
        Seen keylessBefore = from.withoutKey();
        Seen keylessNow = to.withoutKey();
        if (keylessBefore != null && keylessNow != null && KeyGroups.hasNewRows(keylessBefore, keylessNow)) {
            edges.add(new Edge(check.missing(rows), new Arrivals(keylessBefore, keylessNow)));
        }
        if (start != null && resumesKey && from.atKey().knowsEachRow()) {
            edges.add(new Edge(check.equalTo(rows, start), new Arrivals(from.atKey(), staysOnKey ? to.atKey() : null)));
        }
        if (end != null && !to.atKey().isEmpty() && !(resumesKey && staysOnKey)) {
            edges.add(new Edge(check.equalTo(rows, end), new Arrivals(Seen.NONE, to.atKey())));
        }

        if (end == null) {
            return new Scope(null, edges, null);
        }
        Selection ahead = check.beyond(rows, from);
        boolean narrow = start != null || portion.chunk() > 0;
        return new Scope(
                to.inclusive() ? check.below(ahead, end) : check.atMost(ahead, end),
                edges,
                narrow ? check.column().name() : null);
    }
}
