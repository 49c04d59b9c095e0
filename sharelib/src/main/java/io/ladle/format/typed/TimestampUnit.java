package io.ladle.format.typed;

import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import java.util.Arrays;
import java.util.Optional;

/**
 * How a file counts time. A file's column names its unit in {@link Column#databaseType}, so that a merge can write it
 * the same way.
 */
public enum TimestampUnit {
    MILLIS("timestamp-millis", 3, 1_000),
    MICROS("timestamp-micros", 6, 1_000_000),
    NANOS("timestamp-nanos", 9, 1_000_000_000),
    /** Parquet's Julian day with nanoseconds, which is no single count. */
    INT96("int96", 9, 1_000_000_000);

    private final String typeName;
    private final int digits;
    private final long perSecond;
    private final int nanosEach;

    TimestampUnit(String typeName, int digits, long perSecond) {
        this.typeName = typeName;
        this.digits = digits;
        this.perSecond = perSecond;
        nanosEach = (int) (1_000_000_000 / perSecond);
    }

    public static Optional<TimestampUnit> of(Column column) {
        return Arrays.stream(values())
                .filter(unit -> unit.typeName.equals(column.databaseType()))
                .findFirst();
    }

    /** The column as a timestamp of this unit. */
    public Column mark(Column column, Kind kind) {
        return new Column(
                column.name(), ColumnType.temporal(kind, digits), true, typeName, column.jdbcType(), column.comment());
    }

    public int digits() {
        return digits;
    }

    public int nanosEach() {
        return nanosEach;
    }

    /** The most seconds from 1970 that a long can count. */
    long farthestSecond() {
        return Long.MAX_VALUE / (this == INT96 ? MICROS : this).perSecond - 1;
    }

    public long count(RowBatch batch, int row, int column) {
        return batch.longAt(row, column) * perSecond + batch.nanosAt(row, column) / nanosEach;
    }

    public long seconds(long count) {
        return Math.floorDiv(count, perSecond);
    }

    public int nanos(long count) {
        return (int) Math.floorMod(count, perSecond) * nanosEach;
    }
}
