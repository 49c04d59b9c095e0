package io.ladle.transfer.increment;

import io.ladle.row.Column;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.state.Account;
import io.ladle.store.Digests;
import io.ladle.transfer.Extract;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Two hashes that stand for a row. States store them, so the recipe never changes.
 *
 * @param identity the check column, after the {@link RowKey} if there is one
 * @param content the imported columns; none where the identity is enough
 * @param isKeyed whether no two rows share an identity
 * @param changesCount whether a row whose content has changed is owed again
 */
record Fingerprint(List<Column> identity, List<Column> content, boolean isKeyed, boolean changesCount)
        implements Serializable {
    /** The hash of no columns, which no other content has. */
    static final long ANY_CONTENT = 0;

    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** @param key empty if the rows have none */
    static Fingerprint of(Extract extract, List<Column> key, CheckColumn check, Increment.Mode mode) {
        boolean isKeyed = !key.isEmpty();
        boolean changesCount = mode == Increment.Mode.LASTMODIFIED;
        UnsteadyCalls calls = new UnsteadyCalls(extract.selection());
        List<Column> content = extract.schema().columns().stream()
                .filter(column -> !calls.fill(column))
                .toList();
        return new Fingerprint(
                Stream.concat(key.stream(), Stream.of(check.column()))
                        .distinct()
                        .toList(),
                isKeyed && !changesCount ? List.of() : content,
                isKeyed,
                changesCount);
    }

    /** The columns of both halves, each once. */
    List<Column> columns() {
        return Stream.concat(content.stream(), identity.stream()).distinct().toList();
    }

    /** Names are left out, since renaming a column changes no hash. Nor does widening an integer. */
    Account.Recipe recipe() {
        return new Account.Recipe(recipe(identity), recipe(content));
    }

    Reader in(Schema schema) {
        return new Reader(places(identity, schema), places(content, schema));
    }

    /** Takes fingerprints from batches of one schema. */
    static final class Reader {
        private final int[] identity;
        private final int[] content;

        private Reader(int[] identity, int[] content) {
            this.identity = identity;
            this.content = content;
        }

        long identity(RowBatch batch, int row) {
            return hash(batch, row, identity);
        }

        long content(RowBatch batch, int row) {
            return content.length == 0 ? ANY_CONTENT : hash(batch, row, content) | 1;
        }
    }

    private static String recipe(List<Column> columns) {
        return Digests.of(columns.stream().map(Fingerprint::representation).toArray(String[]::new));
    }

    private static String representation(Column column) {
        if (column.kind().isInteger()) {
            return "integer";
        }
        return column.kind().name() + (column.kind().isDecimal() ? column.type().scale() : "");
    }

    private static int[] places(List<Column> columns, Schema schema) {
        return columns.stream()
                .map(Column::name)
                .mapToInt(schema.names()::indexOf)
                .toArray();
    }

    private static long hash(RowBatch batch, int row, int[] columns) {
        long hash = 0;
        for (int column : columns) {
            Kind kind = batch.schema().column(column).kind();
            if (batch.isNull(row, column)) {
                hash = mix(~hash, 0);
            } else if (kind.isBytes()) {
                hash = mix(
                        hash,
                        MurmurHash3.hash128x64(
                                batch.heap(), batch.offsetAt(row, column), batch.lengthAt(row, column), 0)[0]);
            } else if (kind.isTimestamp()) {
                hash = mix(mix(hash, batch.longAt(row, column)), batch.nanosAt(row, column));
            } else {
                hash = mix(hash, batch.longAt(row, column));
            }
        }
        return hash;
    }

    /** The finalizer of SplitMix64, on the sum of the value and the hash so far. */
    private static long mix(long hash, long value) {
        long bits = (hash + 1) * ODD_MULTIPLIER + value;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
