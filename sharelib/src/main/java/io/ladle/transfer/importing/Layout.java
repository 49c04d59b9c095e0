package io.ladle.transfer.importing;

import io.ladle.format.FileSettings;
import io.ladle.format.Format;
import io.ladle.format.Formats;
import io.ladle.row.Conversion;
import io.ladle.row.Schema;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/**
 * How an import's rows lie in files.
 *
 * @param schema the files' columns; the source's values are converted to them
 * @param hasManifest whether each directory gets a manifest
 */
public record Layout(Path target, WriteMode mode, Schema schema, FileSettings settings, boolean hasManifest)
        implements Serializable {

    /** What happens to files that are there already. */
    public enum WriteMode {
        /** The target must not exist. */
        CREATE,
        APPEND,
        /** Each directory that gets a file loses what it held. */
        REPLACE
    }

    public Format format() {
        return Formats.named(settings.format());
    }

    /** By name, unless the names are the source's own, which a query may repeat. */
    Conversion conversionFrom(Schema source) {
        return source.names().equals(schema.names())
                ? Conversion.byPosition(source, schema, settings.rules())
                : Conversion.byName(source, schema, settings.rules());
    }

    Layout at(Path newTarget, WriteMode newMode) {
        return new Layout(newTarget, newMode, schema, settings, hasManifest);
    }
}
