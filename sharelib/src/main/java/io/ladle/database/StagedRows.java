package io.ladle.database;

import io.ladle.row.Column;
import io.ladle.row.Schema;
import java.util.List;
import java.util.Optional;

/**
 * The rows of some staging tables whose ordinals lie from {@code first} to {@code last}.
 *
 * @param tables at least one, all with the same columns
 * @param columns those that were loaded, as the staging tables name them; the target has the same names
 */
public record StagedRows(List<Table> tables, Schema columns, long first, long last) {
    /** The 64-bit column that tells where in the input a row came from. A user's own staging table may lack it. */
    public static final String ORDINAL = "ladle_row";

    public static StagedRows all(List<Table> tables, Schema columns) {
        return new StagedRows(tables, columns, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public static Optional<Column> ordinalOf(Table table) {
        return table.schema().columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(ORDINAL))
                .findFirst();
    }

    public Optional<Column> ordinal() {
        return ordinalOf(tables.get(0));
    }

    public boolean isAll() {
        return first == Long.MIN_VALUE && last == Long.MAX_VALUE;
    }

    public StagedRows between(long from, long to) {
        return new StagedRows(tables, columns, from, to);
    }
}
