package io.ladle.transfer.merging;

import io.ladle.format.DataFile;
import io.ladle.format.Excerpt;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.Format;
import io.ladle.format.Formats;
import io.ladle.row.FailureException;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import java.io.IOException;
import java.util.List;

/** A file of rows to merge, with the settings that read it. */
record SourceFile(DataFile data, FileSettings settings) {
    Format format() {
        return Formats.named(settings.format());
    }

    boolean isText() {
        return settings.format().equals(Formats.TEXT);
    }

    /** Any bad record ends the merge, since leaving it out would lose it. */
    RowReader open(Schema wanted) throws IOException {
        return format().open(data, FileRange.whole(data), wanted, settings, (position, column, reason) -> {
            throw failureAt(position, column, reason);
        });
    }

    FailureException failureAt(long position, String column, String reason) throws IOException {
        List<Excerpt> found = format().locate(data, List.of(position), settings);
        return new FailureException(data.path() + ", " + found.get(0).place()
                + (column.isEmpty() ? "" : ", column " + column) + ": " + reason);
    }
}
