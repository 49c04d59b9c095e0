package io.ladle.transfer.exporting;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.CheckedWriter;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import io.ladle.transfer.Report;
import io.ladle.transfer.exporting.publish.KeyedRows;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/** Finds a key that comes twice with different values, where no table can hold the input. It keeps digests of both. */
final class SeenKeys {
    /** Sixteen bytes a slot, in a quarter of the heap while the table doubles. */
    private static final long MOST_SLOTS =
            Long.highestOneBit(Math.min(Runtime.getRuntime().maxMemory() / 4 / 15, 1 << 28));

    private final List<String> keys;
    private final int[] keyColumns;
    private final int[] allColumns;
    private final MessageDigest digest = DigestUtils.getSha256Digest();

    /** A key's digest, which is never zero, and then its row's. */
    private long[] slots = new long[2 << 10];

    private int size;

    SeenKeys(List<String> keys, Schema columns) {
        this.keys = keys;
        keyColumns = keys.stream().mapToInt(columns::indexOf).toArray();
        allColumns = IntStream.range(0, columns.width()).toArray();
    }

    /** The same row may be written again, as happens in the search for one that was refused. */
    RowWriter guard(RowWriter writer) {
        return new CheckedWriter(batch -> IntStream.range(0, batch.size()).forEach(row -> check(batch, row)), writer);
    }

    private void check(RowBatch batch, int row) {
        if (Arrays.stream(keyColumns).anyMatch(column -> batch.isNull(row, column))) {
            return;
        }
        long key = digest(batch, row, keyColumns) | 1;
        long values = digest(batch, row, allColumns);
        int at = slotOf(key);
        if (slots[at] == 0) {
            slots[at] = key;
            slots[at + 1] = values;
            if (++size > slots.length / 8 * 3) {
                grow();
            }
        } else if (slots[at + 1] != values) {
            List<String> text = Arrays.stream(keyColumns)
                    .mapToObj(column -> Values.text(batch, row, column))
                    .toList();
            throw KeyedRows.conflict(keys, text, List.of());
        }
    }

    private int slotOf(long key) {
        int at = (int) (key >>> 32) & (slots.length - 2);
        while (slots[at] != 0 && slots[at] != key) {
            at = (at + 2) & (slots.length - 2);
        }
        return at;
    }

    private void grow() {
        if (slots.length > MOST_SLOTS) {
            throw new FailureException(
                    ErrorCode.OUT_OF_MEMORY,
                    "This role cannot create a table, and Ladle's heap holds the keys of no more than "
                            + Report.count(size, "row")
                            + ". Pass --staging-table or --on-duplicate-key last, or a larger heap.");
        }
        long[] old = slots;
        slots = new long[old.length * 2];
        for (int at = 0; at < old.length; at += 2) {
            if (old[at] != 0) {
                System.arraycopy(old, at, slots, slotOf(old[at]), 2);
            }
        }
    }

    private long digest(RowBatch batch, int row, int[] columns) {
        for (int column : columns) {
            String text = Values.text(batch, row, column);
            digest.update(((batch.isNull(row, column) ? -1 : text.length()) + ":" + text).getBytes(UTF_8));
        }
        return ByteBuffer.wrap(digest.digest()).getLong();
    }
}
