package io.ladle.transfer.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What an import wrote into a directory. It saves flags on the way back; no guarantee depends on it.
 *
 * @param source the table's name, or "query"
 * @param options the format's settings, by the keys of {@link io.ladle.format.FileSettings#options}
 * @param zone the zone in which instants were written
 */
public record Manifest(
        String source,
        Schema schema,
        String format,
        Map<String, String> options,
        String zone,
        List<Entry> files,
        @Nullable KeyRange keys) {

    public static final String FILE_NAME = "_ladle.json";

    private static final int VERSION = 1;

    /** A data file of the directory. */
    public record Entry(String name, long rows, long bytes) {}

    /** The first and last key that a chunk or an increment covers. */
    public record KeyRange(String column, String start, String end) {}

    public static Optional<Manifest> read(Volume volume, Path directory) throws IOException {
        Path file = new Path(directory, FILE_NAME);
        Optional<byte[]> content = volume.read(file);
        return content.isEmpty()
                ? Optional.empty()
                : Optional.of(Json.parse(content.get(), "The manifest " + file, VERSION, Manifest::fromJson));
    }

    public Manifest withFiles(List<Entry> newFiles) {
        return new Manifest(source, schema, format, options, zone, newFiles, keys);
    }

    /** Without the files that are not among these. */
    public Manifest keeping(Collection<String> names) {
        Set<String> kept = Set.copyOf(names);
        return withFiles(
                files.stream().filter(file -> kept.contains(file.name())).toList());
    }

    /** After an append. Only the options that hold for both sets of files remain. */
    public Manifest plus(Manifest added) {
        Map<String, String> shared = new TreeMap<>(added.options);
        shared.entrySet().retainAll(options.entrySet());
        KeyRange range = keys == null || added.keys == null
                ? null
                : new KeyRange(added.keys.column(), keys.start(), added.keys.end());
        List<Entry> all = Stream.concat(files.stream(), added.files.stream()).toList();
        return new Manifest(added.source, added.schema, format, shared, zone, all, range);
    }

    public long rows() {
        return files.stream().mapToLong(Entry::rows).sum();
    }

    public byte[] toJson() {
        ObjectNode json = Json.document(VERSION)
                .put("source", source)
                .put("rows", rows())
                .put("format", format)
                .put("timeZone", zone);
        new TreeMap<>(options).forEach(json.putObject("options")::put);
        ArrayNode columns = json.putArray("columns");
        for (Column column : schema.columns()) {
            columns.addObject()
                    .put("name", column.name())
                    .put("kind", column.kind().name().toLowerCase(Locale.ROOT))
                    .put("precision", column.type().precision())
                    .put("scale", column.type().scale())
                    .put("nullable", column.nullable())
                    .put("databaseType", column.databaseType())
                    .put("jdbcType", column.jdbcType());
        }
        ArrayNode entries = json.putArray("files");
        for (Entry file : files) {
            entries.addObject()
                    .put("name", file.name())
                    .put("rows", file.rows())
                    .put("bytes", file.bytes());
        }
        if (keys != null) {
            json.putObject("keys")
                    .put("column", keys.column())
                    .put("start", keys.start())
                    .put("end", keys.end());
        }
        return Json.bytes(json);
    }

    private static Manifest fromJson(JsonNode json) {
        Map<String, String> options = new TreeMap<>();
        JsonNode stored = json.required("options");
        stored.fieldNames().forEachRemaining(key -> options.put(key, Json.text(stored, key)));
        List<Column> columns = new ArrayList<>();
        json.required("columns").forEach(column -> columns.add(column(column)));
        List<Entry> files = new ArrayList<>();
        for (JsonNode file : json.required("files")) {
            files.add(new Entry(Json.text(file, "name"), Json.number(file, "rows"), Json.number(file, "bytes")));
        }
        JsonNode keys = json.get("keys");
        return new Manifest(
                Json.text(json, "source"),
                new Schema(columns),
                Json.text(json, "format"),
                options,
                Json.text(json, "timeZone"),
                files,
                keys == null
                        ? null
                        : new KeyRange(Json.text(keys, "column"), Json.text(keys, "start"), Json.text(keys, "end")));
    }

    private static Column column(JsonNode json) {
        Kind kind = Kind.valueOf(Json.text(json, "kind").toUpperCase(Locale.ROOT));
        return new Column(
                Json.text(json, "name"),
                new ColumnType(kind, (int) Json.number(json, "precision"), (int) Json.number(json, "scale")),
                Json.flag(json, "nullable"),
                Json.text(json, "databaseType"),
                (int) Json.number(json, "jdbcType"),
                "");
    }
}
