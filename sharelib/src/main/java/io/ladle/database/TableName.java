package io.ladle.database;

import java.io.Serializable;

/**
 * A table's name as the database stores it.
 *
 * @param schema empty where the database has none; for MySQL, the database
 */
public record TableName(String schema, String name) implements Serializable {
    /** Another table of the same schema. */
    public TableName sibling(String otherName) {
        return new TableName(schema, otherName);
    }

    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
