package io.ladle.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import io.ladle.store.RunIdentity;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The stored form of a {@link StateRecord}, as docs/stored-formats.md describes it. */
public final class StateJson {
    private static final int VERSION = 1;

    private StateJson() {}

    public static ObjectNode toJson(StateRecord record) {
        Position position = record.position();
        ObjectNode json = Json.document(VERSION)
                .put("time", record.time().toString())
                .put("event", record.event().name().toLowerCase(Locale.ROOT));
        Subject subject = position.subject();
        if (subject != null) {
            json.putObject("subject")
                    .put("rows", subject.rows())
                    .put("column", subject.column())
                    .put("mode", subject.mode());
        }
        put(json, position.cursor())
                .put("chunkSize", position.chunkSize())
                .put("nextChunk", position.nextChunk())
                .put("rowsDelivered", position.rowsDelivered())
                .put("rowsLeft", position.rowsLeft())
                .put("settledKey", position.settledKey());
        Delivery delivery = record.delivery();
        if (delivery != null) {
            put(json.putObject("delivery"), delivery);
        }
        new TreeMap<>(record.recentRuns()).forEach(json.putObject("recentRuns")::put);
        return json;
    }

    static StateRecord parse(long number, Path file, byte[] bytes) throws IOException {
        return Json.parse(bytes, "The state record " + file, VERSION, json -> {
            Map<String, Long> recentRuns = new HashMap<>();
            JsonNode runs = json.required("recentRuns");
            runs.fieldNames().forEachRemaining(run -> recentRuns.put(run, Json.number(runs, run)));
            StateRecord.Event event =
                    StateRecord.Event.valueOf(Json.text(json, "event").toUpperCase(Locale.ROOT));
            Delivery delivery = event == StateRecord.Event.SET ? null : delivery(json.required("delivery"));
            return new StateRecord(number, time(json), event, position(json), delivery, recentRuns);
        });
    }

    private static ObjectNode put(ObjectNode json, Cursor cursor) {
        json.put("startIndex", cursor.key()).put("startInclusive", cursor.inclusive());
        if (!cursor.atKey().isEmpty()) {
            put(json.putObject("seenAtStart"), cursor.atKey());
        }
        Seen withoutKey = cursor.withoutKey();
        if (withoutKey != null) {
            put(json.putObject("seenWithoutKey"), withoutKey);
        }
        return json;
    }

    private static void put(ObjectNode json, Seen seen) {
        ByteBuffer digests = ByteBuffer.allocate(seen.digests().size() * Long.BYTES);
        seen.digests().forEach(digests::putLong);
        json.put("rows", seen.rows()).put("digests", Base64.getEncoder().encodeToString(digests.array()));
        seen.columns().forEach(json.putArray("columns")::add);
    }

    private static void put(ObjectNode json, Delivery delivery) {
        Portion portion = delivery.portion();
        json.put("run", delivery.run().id())
                .put("attemptGroup", delivery.run().attemptGroup())
                .put("repeat", delivery.repeat())
                .put("chunk", portion.chunk())
                .put("startIndex", portion.startIndex())
                .put("endIndex", portion.endIndex())
                .put("rowsLeft", portion.rowsLeft())
                .put("output", delivery.output().toString())
                .put("workspace", delivery.workspace().toString())
                .put("commit", delivery.commit());
        put(json.putObject("from"), portion.from());
        put(json.putObject("to"), portion.to());
        ArrayNode files = json.putArray("files");
        for (Delivery.File file : delivery.files()) {
            files.addObject()
                    .put("name", file.name())
                    .put("rows", file.rows())
                    .put("bytes", file.bytes())
                    .put("modified", file.modified());
        }
    }

    private static Position position(JsonNode json) {
        JsonNode subject = json.get("subject");
        return new Position(
                subject == null
                        ? null
                        : new Subject(
                                Json.text(subject, "rows"), Json.text(subject, "column"), Json.text(subject, "mode")),
                cursor(json),
                Json.number(json, "chunkSize"),
                Json.number(json, "nextChunk"),
                Json.number(json, "rowsDelivered"),
                Json.number(json, "rowsLeft"),
                textOrNull(json, "settledKey"));
    }

    private static Cursor cursor(JsonNode json) {
        return new Cursor(
                textOrNull(json, "startIndex"),
                Json.flag(json, "startInclusive"),
                json.has("seenAtStart") ? seen(json.required("seenAtStart")) : Seen.NONE,
                json.has("seenWithoutKey") ? seen(json.required("seenWithoutKey")) : null);
    }

    private static Seen seen(JsonNode json) {
        List<String> columns = new ArrayList<>();
        json.required("columns").forEach(column -> columns.add(column.asText()));
        LongBuffer digests = ByteBuffer.wrap(Base64.getDecoder().decode(Json.text(json, "digests")))
                .asLongBuffer();
        return new Seen(
                Json.number(json, "rows"),
                columns,
                Stream.generate(digests::get).limit(digests.remaining()).toList());
    }

    private static Delivery delivery(JsonNode json) {
        List<Delivery.File> files = new ArrayList<>();
        for (JsonNode file : json.required("files")) {
            files.add(new Delivery.File(
                    Json.text(file, "name"),
                    Json.number(file, "rows"),
                    Json.number(file, "bytes"),
                    Json.number(file, "modified")));
        }
        Portion portion = new Portion(
                Json.number(json, "chunk"),
                cursor(json.required("from")),
                cursor(json.required("to")),
                Json.text(json, "startIndex"),
                Json.text(json, "endIndex"),
                Json.number(json, "rowsLeft"));
        return new Delivery(
                new RunIdentity(Json.text(json, "run"), Json.text(json, "attemptGroup")),
                portion,
                Json.flag(json, "repeat"),
                new Path(Json.text(json, "output")),
                new Path(Json.text(json, "workspace")),
                Json.text(json, "commit"),
                files);
    }

    private static Instant time(JsonNode json) {
        try {
            return Instant.parse(Json.text(json, "time"));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("\"time\" should be an instant", e);
        }
    }

    private static @Nullable String textOrNull(JsonNode json, String key) {
        return json.required(key).isNull() ? null : Json.text(json, key);
    }
}
