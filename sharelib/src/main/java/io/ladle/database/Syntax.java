package io.ladle.database;

import io.ladle.row.Column;

/** How one database spells names and values. Whatever goes through here stays text. */
public interface Syntax {
    String quote(String identifier);

    String quote(TableName table);

    /**
     * A constant that compares exactly with the column's values. Constants stand in for bound parameters because bulk
     * protocols take none.
     *
     * @param value in Ladle's own text form, as {@code io.ladle.row.Values} prints and parses it
     */
    String literal(Column column, String value);
}
