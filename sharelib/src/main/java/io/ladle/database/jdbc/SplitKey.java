package io.ladle.database.jdbc;

import io.ladle.row.Column;
import io.ladle.row.Kind;

/**
 * A column or an expression to divide rows by.
 *
 * @param sql how a condition refers to it
 * @param column its type, and its name for the summary
 */
public record SplitKey(String sql, Column column) {
    public boolean nullable() {
        return column.nullable();
    }

    /** Whether every database sorts and compares its values alike, which is not so for text and enums. */
    boolean hasPlainOrder() {
        return column.kind() != Kind.TEXT && column.kind() != Kind.BINARY;
    }
}
