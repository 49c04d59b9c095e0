package io.ladle.row;

import java.util.Arrays;

/**
 * A reusable run of typed rows, bounded in bytes, with no object per value. {@link Kind} says which accessors go with
 * which column.
 *
 * <p>A reader sets every column of the open row and calls {@link #endRow}, until the batch {@link #isFull}. The cells
 * lie row after row in one array, because both ends of a transfer mostly walk them in that order. Text and binary
 * values are slices of one shared {@link #heap}.
 */
public final class RowBatch {
    /** The largest row. A transfer holds a few copies of a row, so the limit follows the JVM's heap. */
    public static final int MAX_ROW_BYTES = (int) Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30);

    // Together these keep a batch within a core's second-level cache.
    private static final int CELLS = 16 * 1024;
    private static final int HEAP_BYTES = 256 * 1024;

    private final Schema schema;
    private final int width;
    private final int capacity;
    private final long[] cells;
    private final boolean[] nulls;
    private final int[] nanos;
    private final long[] positions;
    private byte[] heap = new byte[HEAP_BYTES + HEAP_BYTES / 8];
    private int heapUsed;
    private int heapAtRowStart;
    private int size;
    private int openRow;

    public RowBatch(Schema schema) {
        this.schema = schema;
        width = schema.width();
        capacity = Math.max(16, CELLS / Math.max(4, width));
        cells = new long[capacity * width];
        nulls = new boolean[cells.length];
        nanos = new int[cells.length];
        positions = new long[capacity];
    }

    public Schema schema() {
        return schema;
    }

    /** The number of finished rows. */
    public int size() {
        return size;
    }

    /** The most rows that this batch can hold. */
    public int capacity() {
        return capacity;
    }

    public boolean isFull() {
        return size == capacity || heapUsed >= HEAP_BYTES;
    }

    /** Roughly the bytes of data held. */
    public long bytes() {
        return heapUsed + (long) openRow * Long.BYTES;
    }

    public void clear() {
        size = 0;
        openRow = 0;
        heapUsed = 0;
        heapAtRowStart = 0;
    }

    public void setNull(int column) {
        nulls[openRow + column] = true;
    }

    public void setLong(int column, long value) {
        int cell = openRow + column;
        cells[cell] = value;
        nulls[cell] = false;
    }

    public void setDouble(int column, double value) {
        setLong(column, Double.doubleToRawLongBits(value));
    }

    public void setTimestamp(int column, long seconds, int nanosOfSecond) {
        setLong(column, seconds);
        nanos[openRow + column] = nanosOfSecond;
    }

    public void setBytes(int column, byte[] source) {
        setBytes(column, source, 0, source.length);
    }

    public void setBytes(int column, byte[] source, int offset, int length) {
        setSlice(column, append(source, offset, length), length);
    }

    /** Makes a value of bytes that are in the heap already, after {@link #append} or {@link #reserve}. */
    public void setSlice(int column, int heapOffset, int length) {
        setLong(column, (long) heapOffset << 32 | length);
    }

    /** Copies bytes into the heap and returns where they start. One copy can serve all the slices of a row. */
    public int append(byte[] source, int offset, int length) {
        int start = reserve(length);
        System.arraycopy(source, offset, heap, start, length);
        return start;
    }

    /** Sets heap bytes aside for the caller to fill, and returns where they start. It may replace {@link #heap}. */
    public int reserve(int length) {
        int start = heapUsed;
        if (length > heap.length - start) {
            grow(length);
        }
        heapUsed = start + length;
        return start;
    }

    /** Gives the open row the value of a cell of the same kind in another batch. */
    public void copy(int column, RowBatch source, int sourceRow, int sourceColumn) {
        int cell = sourceRow * source.width + sourceColumn;
        if (source.nulls[cell]) {
            setNull(column);
        } else if (schema.column(column).kind().isBytes()) {
            setBytes(column, source.heap, (int) (source.cells[cell] >>> 32), (int) source.cells[cell]);
        } else {
            setTimestamp(column, source.cells[cell], source.nanos[cell]);
        }
    }

    /** Adds a row of a batch with the same columns. */
    public void addRow(RowBatch source, int sourceRow) {
        for (int column = 0; column < width; column++) {
            copy(column, source, sourceRow, column);
        }
        endRow(source.positions[sourceRow]);
    }

    public void endRow() {
        size++;
        openRow += width;
        heapAtRowStart = heapUsed;
    }

    /** Ends a row that was read from a file, noting where, so that an error can lead back to it. */
    public void endRow(long position) {
        positions[size] = position;
        endRow();
    }

    /** Forgets what was set in the open row. */
    public void abandonRow() {
        heapUsed = heapAtRowStart;
    }

    public boolean isNull(int row, int column) {
        return nulls[row * width + column];
    }

    /** The value of a column that is held as a long; for a timestamp, its seconds. */
    public long longAt(int row, int column) {
        return cells[row * width + column];
    }

    public double doubleAt(int row, int column) {
        return Double.longBitsToDouble(longAt(row, column));
    }

    public int nanosAt(int row, int column) {
        return nanos[row * width + column];
    }

    public int offsetAt(int row, int column) {
        return (int) (longAt(row, column) >>> 32);
    }

    public int lengthAt(int row, int column) {
        return (int) longAt(row, column);
    }

    /** The bytes that {@link #offsetAt} and {@link #lengthAt} point into. */
    public byte[] heap() {
        return heap;
    }

    /** What the row's reader gave to {@link #endRow(long)}. */
    public long positionAt(int row) {
        return positions[row];
    }

    /** The error for a row past {@link #MAX_ROW_BYTES}, for readers that can tell before they hold it all. */
    public static FailureException rowTooLarge() {
        return new FailureException(
                ErrorCode.OUT_OF_MEMORY,
                "A row is larger than " + (MAX_ROW_BYTES >> 20)
                        + " MiB, an eighth of the JVM's heap. Give Ladle a larger heap, for instance with LADLE_OPTS=-Xmx2g.");
    }

    private void grow(int length) {
        if ((long) heapUsed - heapAtRowStart + length > MAX_ROW_BYTES) {
            throw rowTooLarge();
        }
        int needed = heapUsed + length;
        heap = Arrays.copyOf(heap, needed + needed / 4);
    }
}
