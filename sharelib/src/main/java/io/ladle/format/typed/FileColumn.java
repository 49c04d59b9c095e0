package io.ladle.format.typed;

import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A column of a file that is being read.
 *
 * @param fieldName the file's own name for it, which differs from the column's where Avro's rules changed that
 * @param zone the zone that its writer turned clocks into instants with, or the reverse, if the file says
 * @param foreignType the type's name if Ladle cannot read it; else empty
 */
public record FileColumn(Column column, String fieldName, Optional<ZoneId> zone, String foreignType) {
    public static FileColumn foreign(String name, String type) {
        return new FileColumn(Column.of(name, ColumnType.of(Kind.TEXT)), name, Optional.empty(), type);
    }

    boolean isReadable() {
        return foreignType.isEmpty();
    }
}
