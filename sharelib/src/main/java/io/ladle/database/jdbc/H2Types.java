package io.ladle.database.jdbc;

import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;

/** The types that H2, which Ladle ships, describes as something they are not. */
final class H2Types extends JdbcTypes {
    @Override
    public ColumnType typeOf(SqlType type) {
        return switch (type.name()) {
            case "UUID" -> ColumnType.of(Kind.TEXT);
            case "DECFLOAT" -> ColumnType.of(Kind.DECIMAL);
            default -> super.typeOf(type);
        };
    }

    @Override
    public ColumnMapping mapping(Column column) {
        ColumnMapping mapping = super.mapping(column);
        // H2 parses bytes as JSON, but would wrap a string in quotes.
        return column.databaseType().equals("JSON") ? mapping.withWriter(Mappings::writeBytes) : mapping;
    }
}
