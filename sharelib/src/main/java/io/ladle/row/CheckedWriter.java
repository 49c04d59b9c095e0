package io.ladle.row;

import java.io.IOException;
import java.util.function.Consumer;

/** Passes on each batch that a check has not thrown on. */
public record CheckedWriter(Consumer<RowBatch> check, RowWriter writer) implements RowWriter {
    @Override
    public void write(RowBatch batch) throws IOException {
        check.accept(batch);
        writer.write(batch);
    }

    @Override
    public long finish() throws IOException {
        return writer.finish();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
