package io.ladle.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.state.Cursor;
import io.ladle.state.Delivery;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import io.ladle.state.StateLog;
import io.ladle.state.StateRecord;
import io.ladle.state.Subject;
import io.ladle.store.Json;
import io.ladle.transfer.Report;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A state, for people and as JSON. */
final class StateView {
    private StateView() {}

    static Report current(StateRecord record) {
        Position position = record.position();
        Subject subject = position.subject();
        List<String> lines = new ArrayList<>();
        lines.add("Source     " + (subject == null ? "whichever import uses this state next" : subject));
        lines.add("Next rows  " + next(position.cursor()));
        if (position.chunkSize() > 0) {
            lines.add(String.format(
                    Locale.ROOT, "Next chunk %d, of size %,d", position.nextChunk(), position.chunkSize()));
        }
        lines.add("Imported   " + progress(position));
        lines.add("Last step  " + step(record));
        return new Report(String.join("\n", lines), data(record));
    }

    static Report history(StateLog stateLog) throws IOException {
        List<Report> steps = stateLog.history(record -> new Report(step(record), data(record)));
        ObjectNode data = Json.object();
        data.putArray("history").addAll(steps.stream().map(Report::data).toList());
        return new Report(steps.stream().map(Report::text).collect(Collectors.joining("\n")), data);
    }

    private static String next(Cursor cursor) {
        if (cursor.key() == null) {
            return "from the beginning";
        }
        String taken = cursor.atKey().isEmpty()
                ? ""
                : ", less " + Report.count(cursor.atKey().rows(), "row") + " with that key";
        return (cursor.inclusive() ? "from " : "after ") + cursor.key() + taken;
    }

    private static String progress(Position position) {
        String delivered = Report.count(position.rowsDelivered(), "row");
        if (position.rowsLeft() < 0) {
            return delivered;
        }
        return position.rowsLeft() == 0
                ? delivered + ", all that the last run saw"
                : String.format(
                        Locale.ROOT,
                        "%s, about %d%%; about %,d to go",
                        delivered,
                        percent(position),
                        position.rowsLeft());
    }

    private static long percent(Position position) {
        return position.rowsLeft() == 0
                ? 100
                : 100 * position.rowsDelivered() / (position.rowsDelivered() + position.rowsLeft());
    }

    private static String step(StateRecord record) {
        String start =
                String.format(Locale.ROOT, "%s  %-9s  ", record.time().truncatedTo(ChronoUnit.SECONDS), event(record));
        Delivery delivery = record.delivery();
        if (delivery == null) {
            return start + "next rows " + next(record.position().cursor());
        }
        Portion portion = delivery.portion();
        return start
                + (portion.endIndex().isEmpty()
                        ? "no new keys"
                        : "keys " + portion.startIndex() + " to " + portion.endIndex())
                + (record.event() == StateRecord.Event.DONE ? ", " + Report.count(delivery.rows(), "row") : "")
                + (portion.lateRows() > 0 ? String.format(Locale.ROOT, ", %,d late", portion.lateRows()) : "")
                + (delivery.repeat() ? ", again," : "") + " into " + delivery.output();
    }

    private static ObjectNode data(StateRecord record) {
        Position position = record.position();
        Subject subject = position.subject();
        ObjectNode data = Json.object()
                .put("time", record.time().toString())
                .put("event", event(record))
                .put("source", subject == null ? null : subject.rows())
                .put("checkColumn", subject == null ? null : subject.column())
                .put("startIndex", position.cursor().key())
                .put("startInclusive", position.cursor().inclusive())
                .put("chunkSize", position.chunkSize())
                .put("nextChunk", position.nextChunk())
                .put("rowsImported", position.rowsDelivered());
        if (position.rowsLeft() >= 0) {
            data.put("rowsLeft", position.rowsLeft()).put("percent", percent(position));
        }
        Delivery delivery = record.delivery();
        if (delivery != null) {
            data.putObject("run")
                    .put("id", delivery.run().id())
                    .put("startIndex", delivery.portion().startIndex())
                    .put("endIndex", delivery.portion().endIndex())
                    .put("rows", delivery.rows())
                    .put("lateRows", delivery.portion().lateRows())
                    .put("output", delivery.output().toString());
        }
        return data;
    }

    private static String event(StateRecord record) {
        return record.event().name().toLowerCase(Locale.ROOT);
    }
}
