package io.ladle.database.oracle;

import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Lexicon;
import io.ladle.row.Column;
import io.ladle.row.RowBatch;
import io.ladle.row.Values;
import org.apache.commons.lang3.StringUtils;

/** Constants that no NLS setting changes, and of the column's own type, so that its index is used. */
final class OracleSyntax extends JdbcSyntax {
    private static final Lexicon LEXICON = Lexicon.of(
            "(?<![\\w$#])[nN]?[qQ]'(?:\\[.*?\\]|\\{.*?\\}|\\(.*?\\)|<.*?>|(\\S).*?\\1)'|'[^']*+'|\"[^\"]*+\"",
            "--[^\\r\\n]*+|/\\*.*?\\*/");

    OracleSyntax() {
        super("\"", "\"", LEXICON);
    }

    @Override
    protected String constant(Column column, RowBatch value) {
        String text = Values.text(value, 0, 0);
        return switch (column.kind()) {
            case FLOAT -> "TO_BINARY_FLOAT(" + string(text.replace("Infinity", "INF")) + ")";
            case DOUBLE -> "TO_BINARY_DOUBLE(" + string(text.replace("Infinity", "INF")) + ")";
            case TEXT -> (OracleTypes.isNational(column) ? "N" : "") + string(text);
            case BINARY -> "HEXTORAW('" + hex(value) + "')";
            case TIMESTAMP ->
                column.databaseType().equals("DATE") && value.nanosAt(0, 0) == 0
                        ? "TO_DATE(" + string(StringUtils.substringBefore(text, ".")) + ", 'YYYY-MM-DD HH24:MI:SS')"
                        : "TIMESTAMP " + string(text);
            case ZONED_TIMESTAMP -> "TIMESTAMP " + string(utcWallClock(value) + " +00:00");
            default -> super.constant(column, value);
        };
    }
}
