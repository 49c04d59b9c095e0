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
import io.ladle.transfer.dataset.DatasetFile;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of rows to merge, with the settings that read it.
 *
 * @param member the file in its dataset; null for a draft of this run's
 */
record SourceFile(
        DataFile data, FileSettings settings, @Nullable DatasetFile member) {
    SourceFile through(DataFile other) {
        return new SourceFile(other, settings, member);
    }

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
