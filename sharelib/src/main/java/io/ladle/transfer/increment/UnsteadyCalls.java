package io.ladle.transfer.increment;

import io.ladle.database.Selection;
import io.ladle.row.Column;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The calls in a query's text that give another value each time: the clock, or a random number. */
final class UnsteadyCalls {
    private static final String CALL = "(?<![\\w.\"`])(?:(?:NOW|(?:CLOCK|STATEMENT|TRANSACTION|UTC|UNIX)_TIMESTAMP"
            + "|CUR(?:DATE|TIME)|SYS(?:UTC)?DATETIME(?:OFFSET)?|GET(?:UTC)?DATE|RAND(?:OM)?|NEWID|SYS_GUID|UUID"
            + "|GEN_RANDOM_UUID|UUID_GENERATE_V[14])\\s*\\(\\s*\\d?\\s*\\)"
            + "|(?:CURRENT_(?:DATE|TIME|TIMESTAMP)|LOCALTIME(?:STAMP)?|SYS(?:DATE|TIMESTAMP))\\b(?:\\s*\\(\\s*\\d?\\s*\\))?)";
    private static final Pattern ANY_CALL = Pattern.compile(CALL, Pattern.CASE_INSENSITIVE);
    private static final Pattern WHOLE_COLUMN = Pattern.compile(
            "(?:\\bSELECT|,)\\s*" + CALL + "(?:::\\w+)?\\s+(?:AS\\s+)?[\"`\\[]?(\\w+)[\"`\\]]?(?=\\s*,|\\s+FROM\\b)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern UNION = Pattern.compile("\\bUNION\\b", Pattern.CASE_INSENSITIVE);

    private final String sql;

    UnsteadyCalls(Selection rows) {
        sql = rows.origin() instanceof Selection.FromQuery query ? query.sql() : "";
    }

    /** Whether the column is such a call and nothing else, so that it says nothing about its row. */
    boolean fill(Column column) {
        return wholeColumns().results().anyMatch(match -> match.group(1).equalsIgnoreCase(column.name()));
    }

    /** Whether a call may have a part in some other column. */
    boolean mayReachOtherColumns() {
        String rest = wholeColumns().find() ? wholeColumns().replaceAll(",") : sql;
        return ANY_CALL.matcher(rest.substring(
                        0, Math.max(0, rest.toUpperCase(Locale.ROOT).lastIndexOf("FROM"))))
                .find();
    }

    /** Another branch of a union may put real values into the same column. */
    private Matcher wholeColumns() {
        return WHOLE_COLUMN.matcher(UNION.matcher(sql).find() ? "" : sql);
    }
}
