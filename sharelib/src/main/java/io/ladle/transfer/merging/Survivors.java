package io.ladle.transfer.merging;

import io.ladle.format.FileRange;
import io.ladle.row.BadValueException;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.transfer.dataset.DatasetFile;
import io.ladle.transfer.dataset.RangeChecksum;
import io.ladle.transfer.task.TaskContext;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a file that no newer row replaces.
 *
 * @param rows how many the file holds in all
 * @param replaced the ascending indexes of the others; null if there are none
 */
record Survivors(SourceFile file, long rows, @Nullable KeySpill replaced) {
    long count() {
        return rows - (replaced == null ? 0 : replaced.size());
    }

    void copyTo(RowWriter writer, Schema schema, TaskContext context) throws IOException {
        RowBatch batch = new RowBatch(schema);
        RowBatch kept = new RowBatch(schema);
        long index = 0;
        RangeChecksum checksum = new RangeChecksum(file.data(), FileRange.whole(file.data()));
        try (RowReader reader = file.through(checksum.watched()).open(schema);
                KeySpill.Cursor gone = replaced == null ? null : replaced.open()) {
            long nextGone = next(gone);
            for (; reader.read(batch); index += batch.size()) {
                if (nextGone >= index + batch.size()) {
                    write(batch, writer, context);
                    continue;
                }
                kept.clear();
                for (int row = 0; row < batch.size(); row++) {
                    if (index + row == nextGone) {
                        nextGone = next(gone);
                    } else {
                        kept.addRow(batch, row);
                    }
                }
                write(kept, writer, context);
            }
        }
        // The copy gets a checksum of its own, which would vouch for whatever has happened to this file.
        DatasetFile member = file.member();
        if (member != null) {
            member.verify(index, member.hasChecksum() ? checksum.finish() : 0);
        }
        if (index != rows) {
            throw new FailureException(file.data().path() + " changed during the merge, so nothing was published.");
        }
    }

    private void write(RowBatch batch, RowWriter writer, TaskContext context) throws IOException {
        try {
            writer.write(batch);
        } catch (BadValueException e) {
            throw file.failureAt(
                    batch.positionAt(e.row()), batch.schema().column(e.column()).name(), e.getMessage());
        }
        context.advance(batch.size(), batch.bytes());
    }

    private static long next(KeySpill.@Nullable Cursor gone) throws IOException {
        return gone != null && gone.next() ? gone.place() : Long.MAX_VALUE;
    }
}
