package io.ladle.database;

import io.ladle.row.Schema;
import java.util.List;

/**
 * How input rows change the rows that a target has.
 *
 * @param keys the columns that must be equal; a NULL matches nothing
 */
public record Match(List<String> keys, Unmatched unmatched) {
    /** What happens to an input row that matches none. */
    public enum Unmatched {
        SKIP,
        INSERT
    }

    /** The columns that an update sets. A row keeps the number that its database gave it. */
    public List<String> assigned(Table target, Schema columns) {
        return columns.names().stream()
                .filter(name ->
                        !keys.contains(name) && !target.identityColumns().contains(name))
                .toList();
    }

    /** Whether a key can match no more than one row of the target. */
    public boolean isUniqueIn(Table target) {
        return (!target.primaryKey().isEmpty() && keys.containsAll(target.primaryKey()))
                || keys.stream().anyMatch(target.uniqueColumns()::contains);
    }
}
