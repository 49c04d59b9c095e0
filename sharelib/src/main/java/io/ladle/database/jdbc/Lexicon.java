package io.ladle.database.jdbc;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a database's SQL is not code. Block comments nest, as the standard says, unless {@code comment} matches them.
 *
 * @param quoted matches one literal or quoted name
 * @param comment matches one comment
 */
public record Lexicon(Pattern quoted, Pattern comment) {
    /** A doubled quote needs no rule: it reads as two literals side by side. */
    public static final Lexicon STANDARD = of("'[^']*+'|\"[^\"]*+\"", "--[^\\r\\n]*+");

    public static Lexicon of(String quoted, String comment) {
        return new Lexicon(Pattern.compile(quoted, Pattern.DOTALL), Pattern.compile(comment, Pattern.DOTALL));
    }

    /** The SQL at the same length, with its comments turned into spaces and what is quoted into quote marks. */
    String code(String sql) {
        char[] code = sql.toCharArray();
        Matcher quotes = quoted.matcher(sql).useTransparentBounds(true);
        Matcher comments = comment.matcher(sql).useTransparentBounds(true);
        int at = 0;
        while (at < code.length) {
            int end = at + 1;
            if (quotes.region(at, code.length).lookingAt()) {
                end = quotes.end();
                Arrays.fill(code, at, end, '\'');
            } else if (comments.region(at, code.length).lookingAt()) {
                end = comments.end();
                Arrays.fill(code, at, end, ' ');
            } else if (sql.startsWith("/*", at)) {
                end = endOfBlockComment(sql, at);
                Arrays.fill(code, at, end, ' ');
            }
            at = end;
        }
        return new String(code);
    }

    private static int endOfBlockComment(String sql, int start) {
        int depth = 0;
        int at = start;
        do {
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0 && at < sql.length());
        return at;
    }
}
