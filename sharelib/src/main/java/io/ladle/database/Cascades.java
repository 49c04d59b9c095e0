package io.ladle.database;

import java.util.List;

/**
 * What foreign keys would do to other rows if a table's rows were deleted.
 *
 * @param children the tables that would be changed, as far as the catalog shows them to this role
 */
public record Cascades(List<TableName> children, Hidden hidden) {
    /** Whether there are more such tables than the catalog shows. */
    public enum Hidden {
        NONE,
        POSSIBLY,
        CERTAINLY
    }

    public static Cascades to(List<TableName> children) {
        return new Cascades(children, Hidden.NONE);
    }
}
