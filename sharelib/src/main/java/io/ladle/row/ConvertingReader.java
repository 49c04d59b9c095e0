package io.ladle.row;

import java.io.IOException;

/** Applies a {@link Conversion} to a stream. Batches in which no cell has to change are not copied. */
final class ConvertingReader implements RowReader {
    private final Conversion conversion;
    private final RowReader rows;
    private final Conversion.BadRows badRows;
    private final RowBatch waiting;
    private int next;
    private boolean ended;

    ConvertingReader(Conversion conversion, RowReader rows, Conversion.BadRows badRows) {
        this.conversion = conversion;
        this.rows = rows;
        this.badRows = badRows;
        waiting = new RowBatch(conversion.source());
    }

    @Override
    public boolean read(RowBatch batch) throws IOException {
        batch.clear();
        while (batch.size() == 0 && !ended) {
            if (next < waiting.size()) {
                convertWaiting(batch);
            } else if (conversion.keepsLayout()) {
                readInPlace(batch);
            } else {
                next = 0;
                ended = !rows.read(waiting);
            }
        }
        return batch.size() > 0;
    }

    private void readInPlace(RowBatch batch) throws IOException {
        ended = !rows.read(batch);
        if (!conversion.fitsAsItIs(batch)) {
            next = 0;
            waiting.clear();
            for (int row = 0; row < batch.size(); row++) {
                waiting.addRow(batch, row);
            }
            batch.clear();
        }
    }

    private void convertWaiting(RowBatch batch) throws IOException {
        while (next < waiting.size() && !batch.isFull()) {
            int row = next++;
            try {
                conversion.convert(waiting, row, batch);
            } catch (BadValueException e) {
                badRows.report(waiting.positionAt(row), e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
