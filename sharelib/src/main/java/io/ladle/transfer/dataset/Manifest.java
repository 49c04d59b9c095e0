package io.ladle.transfer.dataset;

import io.ladle.format.FileSettings;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.store.Digests;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What Ladle wrote into a directory. Whatever reads the directory holds it to this.
 *
 * @param id the same for as long as commits build on each other's files; empty in version 1
 * @param generation how many commits have done so
 * @param options the format's settings, by the keys of {@link io.ladle.format.FileSettings#options}
 * @param zone the zone in which instants were written
 */
public record Manifest(
        String id,
        long generation,
        Provenance provenance,
        Schema schema,
        String format,
        Map<String, String> options,
        String zone,
        List<Entry> files,
        @Nullable KeyRange keys) {
    public static final String FILE_NAME = "_ladle.json";
    public static final long UNCOUNTED = -1;

    /**
     * Where the last load's rows came from, and when. Version 1 has only the source.
     *
     * @param source the table's name, or "query"
     * @param server the database's address, with no secret in it
     */
    public record Provenance(String source, String server, String time) {}

    /**
     * A data file of the directory.
     *
     * @param rows {@link #UNCOUNTED} once it has been changed by hand
     * @param checksum its CRC-32C; null in version 1
     * @param commit the id of the commit that added it; empty in version 1
     */
    public record Entry(
            String name, long rows, long bytes, @Nullable Integer checksum, String commit) implements Serializable {}

    /** The first and last key that a chunk or an increment covers. */
    public record KeyRange(String column, String start, String end) {}

    /** The first generation of a new dataset, with no files yet. */
    public static Manifest of(Provenance provenance, Schema schema, FileSettings recorded, @Nullable KeyRange keys) {
        String zone = recorded.rules().zone().getId();
        return new Manifest(
                Digests.unique(), 1, provenance, schema, recorded.format(), recorded.options(), zone, List.of(), keys);
    }

    public static Optional<Manifest> read(Volume volume, Path directory) throws IOException {
        Path file = new Path(directory, FILE_NAME);
        Optional<byte[]> content = volume.read(file);
        return content.isEmpty() ? Optional.empty() : Optional.of(ManifestJson.parse(content.get(), file));
    }

    /** For a caller that only takes hints from it, and may be about to replace it. */
    public static Optional<Manifest> readIfSound(Volume volume, Path directory) throws IOException {
        try {
            return read(volume, directory);
        } catch (FailureException damaged) {
            return Optional.empty();
        }
    }

    public Manifest withFiles(List<Entry> newFiles) {
        return new Manifest(id, generation, provenance, schema, format, options, zone, newFiles, keys);
    }

    /** The next generation, with these files. */
    public Manifest next(List<Entry> newFiles) {
        String kept = id.isEmpty() ? Digests.unique() : id;
        return new Manifest(kept, generation + 1, provenance, schema, format, options, zone, newFiles, keys);
    }

    /** After an append. Only the options that hold for both sets of files remain. */
    public Manifest plus(Manifest added) {
        Map<String, String> shared = new TreeMap<>(added.options);
        if (!files.isEmpty()) {
            shared.entrySet().retainAll(options.entrySet());
        }
        KeyRange range = keys == null || added.keys == null
                ? null
                : new KeyRange(added.keys.column(), keys.start(), added.keys.end());
        List<Entry> all = Stream.concat(files.stream(), added.files.stream()).toList();
        return new Manifest(
                id, generation, added.provenance, added.schema, added.format, shared, added.zone, all, range);
    }

    public byte[] toJson() {
        return Json.bytes(ManifestJson.toJson(this));
    }
}
