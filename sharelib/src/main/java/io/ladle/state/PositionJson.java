package io.ladle.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a state record that say which rows have been read. */
final class PositionJson {
    private PositionJson() {}

    static void put(ObjectNode json, Position position) {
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
                .put("server", position.server());
        AccountJson.put(json, position.account());
    }

    static void put(ObjectNode json, Portion portion) {
        json.put("chunk", portion.chunk())
                .put("startIndex", portion.startIndex())
                .put("endIndex", portion.endIndex())
                .put("rowsLeft", portion.rowsLeft());
        put(json.putObject("from"), portion.from());
        put(json.putObject("to"), portion.to());
        AccountJson.put(json, portion.picks());
        AccountJson.put(json, portion.account());
    }

    static Portion portion(JsonNode json) {
        return new Portion(
                Json.number(json, "chunk"),
                cursor(json.required("from")),
                cursor(json.required("to")),
                Json.text(json, "startIndex"),
                Json.text(json, "endIndex"),
                Json.number(json, "rowsLeft"),
                AccountJson.picks(json),
                AccountJson.account(json));
    }

    static Position position(JsonNode json) {
        JsonNode subject = json.get("subject");
        return new Position(
                subject == null
                        ? null
                        : new Subject(
                                Json.text(subject, "rows"), Json.text(subject, "column"), Json.text(subject, "mode")),
                json.has("server") ? Json.text(json, "server") : "",
                cursor(json),
                Json.number(json, "chunkSize"),
                Json.number(json, "nextChunk"),
                Json.number(json, "rowsDelivered"),
                Json.number(json, "rowsLeft"),
                AccountJson.account(json));
    }

    static Cursor cursor(JsonNode json) {
        return new Cursor(
                Json.textOrNull(json, "startIndex"),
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

    static ObjectNode put(ObjectNode json, Cursor cursor) {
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
}
