package io.ladle.database.jdbc;

import io.ladle.database.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a name as users type it: bare or in any database's quotes, with or without what it belongs to. */
final class TypedName {
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|\\[(?:[^\\]]|\\]\\])++\\]|[^.]+)";
    private static final Pattern QUALIFIED = Pattern.compile("(?:" + PART + "\\.)?" + PART);
    private static final Pattern COLUMN =
            Pattern.compile("(?:[\\w$]+\\.|\"[^\"]+\"\\.|`[^`]+`\\.|\\[[^\\]]+\\]\\.)*" + PART);

    private TypedName() {}

    /** What the text may mean, likeliest first, with an empty schema where it names none. A dot can be part of a name. */
    static List<TableName> readings(String typed) {
        TableName asTyped = new TableName("", typed);
        Matcher parts = QUALIFIED.matcher(typed);
        if (!parts.matches()) {
            return List.of(asTyped);
        }
        TableName parsed =
                new TableName(parts.group(1) == null ? "" : unquote(parts.group(1)), unquote(parts.group(2)));
        return parsed.equals(asTyped) ? List.of(parsed) : List.of(parsed, asTyped);
    }

    /** The column that text such as {@code o."Id"} names. An expression comes back as something that names none. */
    static String column(String typed) {
        Matcher parts = COLUMN.matcher(typed.strip());
        return parts.matches() ? unquote(parts.group(1)) : typed;
    }

    private static String unquote(String part) {
        int quote = "\"`[".indexOf(part.charAt(0));
        String closing = quote < 0 ? "" : "\"`]".substring(quote, quote + 1);
        if (quote < 0 || part.length() < 3 || !part.endsWith(closing)) {
            return part;
        }
        return part.substring(1, part.length() - 1).replace(closing + closing, closing);
    }
}
