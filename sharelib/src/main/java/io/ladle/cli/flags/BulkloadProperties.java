package io.ladle.cli.flags;

import io.ladle.format.text.TextOptions;
import io.ladle.row.UsageException;
import io.ladle.transfer.exporting.load.RejectLimits;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The {@code pgbulkload.*} properties that say how to read files, and how many rows may be left out. */
public record BulkloadProperties(Configuration conf) {
    /** pg_bulkload reads CSV in which an empty field is NULL, unless these say otherwise. */
    public Map<String, String> textOptions() {
        String escape = property("input.escapedby");
        String encloser = Objects.requireNonNullElse(property("input.enclosedby"), "\"");
        String nullMarker = Objects.requireNonNullElse(property("null.string"), "");
        return new TextOptionsBuilder()
                .delimiters(property("input.field.delim"), property("input.record.delim"))
                // An escape that is the encloser is the doubling of CSV.
                .protection(null, encloser, encloser.equals(escape) ? null : escape)
                .put(TextOptions.NULL_STRING, nullMarker)
                .put(TextOptions.NULL_NON_STRING, nullMarker)
                .toMap();
    }

    /** Sqoop's default is no limit, but it fails the job for any row that is left out. So the default is none. */
    public RejectLimits rejectLimits() {
        long duplicates = limit("duplicate.errors");
        long others = limit("parse.errors");
        return new RejectLimits(Math.min(RejectLimits.MOST, duplicates + others), duplicates, others);
    }

    private long limit(String name) {
        String value = Objects.requireNonNullElse(property(name), "0").strip();
        if (value.equalsIgnoreCase("INFINITE") || value.equals("-1")) {
            return RejectLimits.MOST;
        }
        if (!value.matches("\\d{1,18}")) {
            throw new UsageException("pgbulkload." + name + " takes a number or INFINITE.");
        }
        return Long.parseLong(value);
    }

    private @Nullable String property(String name) {
        return conf.get("pgbulkload." + name);
    }
}
