package io.ladle.transfer.importing;

import io.ladle.hive.HiveFormats;
import io.ladle.row.BadValueException;
import io.ladle.row.Conversion;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.transfer.task.TaskContext;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes one attempt's rows into files, with one file open at a time however many partitions there are. The first
 * partition's rows go straight to their files. The others wait in a {@link Spill}, so each gets few and large files.
 */
final class TaskFiles implements Closeable {
    private static final long SPILL_MEMORY = 8 << 20;

    private final ImportTask task;
    private final TaskContext context;
    private final Conversion conversion;
    private final @Nullable PartitionRouter router;
    private final @Nullable DelimiterFilter filter;
    private final Spill spill = new Spill(SPILL_MEMORY);
    private final RowBatch regrouped;
    private final int[] partitions;
    private FileSeries files;

    TaskFiles(ImportTask task, TaskContext context) throws IOException {
        this.task = task;
        this.context = context;
        Schema schema = task.schema();
        Partitioning partitioning = task.layout().partitioning();
        conversion = task.layout().conversionFrom(schema);
        router = partitioning.routesRows() ? new PartitionRouter(partitioning, schema) : null;
        filter = task.layout()
                .settings()
                .option(HiveFormats.DELIMS_REPLACEMENT)
                .map(text -> new DelimiterFilter(schema, text))
                .orElse(null);
        regrouped = new RowBatch(schema);
        partitions = new int[regrouped.capacity()];
        files = series(0);
    }

    void write(RowBatch read, long rowsBefore) throws IOException {
        RowBatch batch = filter == null ? read : filter.apply(read);
        if (router == null || areAllInFirst(router, batch, rowsBefore)) {
            write(batch, row -> rowsBefore + row);
            return;
        }
        regrouped.clear();
        for (int row = 0; row < batch.size(); row++) {
            if (partitions[row] == 0) {
                for (int column = 0; column < batch.schema().width(); column++) {
                    regrouped.copy(column, batch, row, column);
                }
                regrouped.endRow(rowsBefore + row);
            } else {
                spill.add(partitions[row], batch, row, rowsBefore + row);
            }
        }
        if (regrouped.size() > 0) {
            write(regrouped, regrouped::positionAt);
        }
    }

    /** With no rows there is one empty file, unless only rows could say where it belongs. */
    Output finish(long rowsRead) throws IOException {
        List<String> directories =
                router != null && task.layout().partitioning().hasLevels() ? router.directories() : List.of("");
        List<Output> outputs = new ArrayList<>(List.of(new Output(rowsRead, List.of(), Map.of())));
        for (int partition = 0; partition < directories.size(); partition++) {
            if (partition > 0) {
                files = series(partition);
                spill.drain(partition, regrouped, rows -> {
                    write(rows, rows::positionAt);
                    context.advance(0, 0);
                });
            }
            files.finish();
            outputs.add(files.output(directories.get(partition)));
        }
        return Output.sum(outputs);
    }

    @Override
    public void close() throws IOException {
        try (spill) {
            files.close();
        }
    }

    private boolean areAllInFirst(PartitionRouter rows, RowBatch batch, long rowsBefore) {
        int any = 0;
        try {
            for (int row = 0; row < batch.size(); row++) {
                partitions[row] = rows.route(batch, row);
                any |= partitions[row];
            }
        } catch (BadValueException e) {
            throw task.placed(e, batch, rowsBefore + e.row());
        }
        return any == 0;
    }

    /** @param rowNumbers from a row's index in the batch to its index in the split */
    private void write(RowBatch batch, IntToLongFunction rowNumbers) throws IOException {
        try {
            conversion.write(batch, files);
        } catch (BadValueException e) {
            throw task.placed(e, batch, rowNumbers.applyAsLong(e.row()));
        }
    }

    private FileSeries series(int partition) throws IOException {
        Path prefix = new Path(task.directory(), context.attempt() + "-" + partition);
        return new FileSeries(task.layout(), prefix, task.largestFile(), context.conf());
    }
}
