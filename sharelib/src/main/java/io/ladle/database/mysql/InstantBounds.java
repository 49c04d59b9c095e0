package io.ladle.database.mysql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A TIMESTAMP is compared on the session's clock. The server's own zone is the one that the user's SQL is written for,
 * and it orders every instant rightly against a bound, unless its clock shows the bound's time twice or never.
 */
record InstantBounds(MySqlSession session) {
    /** Clocks go back by half an hour, an hour or two. */
    private static final String SHOWN_TWICE = """
        FROM_UNIXTIME(%1$s) IN (FROM_UNIXTIME(%1$s - 1800), FROM_UNIXTIME(%1$s + 1800), FROM_UNIXTIME(%1$s - 3600),
          FROM_UNIXTIME(%1$s + 3600), FROM_UNIXTIME(%1$s - 7200), FROM_UNIXTIME(%1$s + 7200))""";

    private static final long PAST_A_REPEAT = Duration.ofHours(3).toSeconds();
    private static final String COMPARISON = "(`(?:[^`]++|``)++`) ([<>]=?|=) ";
    private static final Pattern WITHIN_RANGE = Pattern.compile(COMPARISON + MySqlSyntax.INSTANT.pattern());
    private static final Pattern BEYOND_RANGE =
            Pattern.compile(COMPARISON + Pattern.quote(MySqlSyntax.IN_UTC) + " ('[^']*+')");

    /** Sets the session's zone, and returns the query with such bounds as seconds since the epoch. */
    String prepare(String query) throws SQLException {
        session.useServersZone();
        String exact = BEYOND_RANGE.matcher(query).replaceAll(InstantBounds::beyondRange);
        if (hasBoundShownTwice(exact)) {
            exact = WITHIN_RANGE.matcher(exact).replaceAll(InstantBounds::withinRange);
            if (hasBoundShownTwice(exact)) {
                // What is left bounds an expression, which only a clock without a repeated hour compares rightly.
                session.useServersOffset();
            }
        }
        if (exact.contains(MySqlSyntax.IN_UTC)) {
            session.useUtc();
        }
        return exact;
    }

    private boolean hasBoundShownTwice(String query) throws SQLException {
        String shownTwice = MySqlSyntax.INSTANT
                .matcher(query)
                .results()
                .map(bound -> SHOWN_TWICE.formatted(bound.group(1)))
                .distinct()
                .collect(Collectors.joining(" OR "));
        return !shownTwice.isEmpty()
                && session.list("SELECT " + shownTwice, row -> row.getBoolean(1))
                        .get(0);
    }

    /** The rough bound before the exact one is for the index. */
    private static String withinRange(MatchResult bound) {
        String column = bound.group(1);
        String operator = bound.group(2);
        long seconds = Long.parseLong(bound.group(3));
        StringJoiner all = new StringJoiner(" AND ", "(", ")");
        if (!operator.startsWith("<") && seconds > PAST_A_REPEAT) {
            all.add(column + " > FROM_UNIXTIME(" + (seconds - PAST_A_REPEAT) + ")");
        }
        if (!operator.startsWith(">") && seconds < Integer.MAX_VALUE - PAST_A_REPEAT) {
            all.add(column + " < FROM_UNIXTIME(" + (seconds + PAST_A_REPEAT) + ")");
        }
        all.add(epochSeconds(column) + " " + operator + " " + seconds + bound.group(4));
        return Matcher.quoteReplacement(all.toString());
    }

    private static String beyondRange(MatchResult bound) {
        return Matcher.quoteReplacement("%s * 1000000 %s TIMESTAMPDIFF(MICROSECOND, '1970-01-01', %s)"
                .formatted(epochSeconds(bound.group(1)), bound.group(2), bound.group(3)));
    }

    /** The zero date lies before every instant. */
    private static String epochSeconds(String column) {
        return "IF(UNIX_TIMESTAMP(%1$s) > 0, UNIX_TIMESTAMP(%1$s), IF(%1$s IS NULL, NULL, -999999999999))"
                .formatted(column);
    }
}
