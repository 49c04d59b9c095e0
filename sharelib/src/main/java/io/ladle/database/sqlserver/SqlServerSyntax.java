package io.ladle.database.sqlserver;

import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Lexicon;
import io.ladle.row.Column;
import io.ladle.row.RowBatch;
import io.ladle.row.Values;

/** Brackets, and constants that no language or date format changes. */
final class SqlServerSyntax extends JdbcSyntax {
    private static final Lexicon LEXICON =
            Lexicon.of("'[^']*+'|\"[^\"]*+\"|\\[(?:[^\\]]++|\\]\\])*+\\]", "--[^\\r\\n]*+");

    SqlServerSyntax() {
        super("[", "]", LEXICON);
    }

    @Override
    public String string(String text) {
        return string("N", text);
    }

    /** A backslash before a line break would continue the line, and both would be dropped. */
    private String string(String prefix, String text) {
        return prefix + super.string(text).replaceAll("\\\\(?=[\\r\\n])", "\\\\' + " + prefix + "'");
    }

    @Override
    protected String constant(Column column, RowBatch value) {
        return switch (column.kind()) {
            case BOOLEAN -> "CAST(" + value.longAt(0, 0) + " AS bit)";
            case TEXT -> text(column, Values.text(value, 0, 0));
            case BINARY -> "0x" + hex(value);
            case DATE -> cast(value, "date");
            case TIME -> cast(value, "time(7)");
            // A stored .857 is .8566667 as a datetime2, and would not equal itself. Any other bound must not be
            // rounded.
            case TIMESTAMP ->
                cast(
                        value,
                        column.databaseType().equals("datetime") && Temporals.isDatetime(value, 0, 0)
                                ? "datetime"
                                : "datetime2(7)");
            case ZONED_TIMESTAMP -> cast(value, "datetimeoffset(7)");
            default -> super.constant(column, value);
        };
    }

    /** Under the SQL_ collations, a varchar that meets a Unicode constant is compared in another order than it is sorted in. */
    private String text(Column column, String text) {
        return string(
                SqlServerTypes.hasCodePage(column) && text.chars().allMatch(character -> character < 0x80) ? "" : "N",
                text);
    }

    private static String cast(RowBatch value, String type) {
        return "CAST('" + Temporals.text(value, 0, 0) + "' AS " + type + ")";
    }
}
