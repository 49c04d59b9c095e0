package io.ladle.database.jdbc;

import io.ladle.database.Changes;
import io.ladle.database.SqlCounts;
import io.ladle.database.StagedRows;
import io.ladle.row.UsageException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements of {@code --migrate-sql}. */
final class MigrationSql {
    private static final Pattern STAGING = Pattern.compile(Pattern.quote(Changes.STAGING) + "(?!\\w)");
    private static final Pattern INNERMOST_PARENTHESES = Pattern.compile("\\([^()]*+\\)");
    private static final Pattern VERB =
            Pattern.compile("(?is)\\s*(?:WITH\\b.*?\\b(?=INSERT\\b|UPDATE\\b|DELETE\\b|MERGE\\b))?(\\w+)");

    private final String text;
    private final String code;
    private final JdbcSyntax syntax;

    MigrationSql(String text, JdbcSyntax syntax) {
        this.text = text;
        this.code = syntax.code(text);
        this.syntax = syntax;
    }

    /** Refuses SQL that would end the transaction. Both arguments are regular expressions. */
    void refuse(String statementStart, String transactionEnders) {
        Matcher ending = Pattern.compile("(?i)" + statementStart + "(" + transactionEnders + ")\\b")
                .matcher(code);
        if (ending.find()) {
            throw new UsageException("--migrate-sql runs inside the transaction that publishes the rows, and "
                    + ending.group(1) + " would end it.");
        }
    }

    SqlCounts run(Statement statement, StagedRows rows) throws SQLException {
        // One entry for each result, which is empty for a query's. A procedure or a block may report none.
        List<OptionalLong> results = new ArrayList<>();
        boolean isQuery = statement.execute(withStaging(relation(rows)));
        for (long count = statement.getLargeUpdateCount();
                isQuery || count >= 0;
                count = statement.getLargeUpdateCount()) {
            results.add(isQuery ? OptionalLong.empty() : OptionalLong.of(count));
            isQuery = statement.getMoreResults();
        }
        if (!results.isEmpty() && results.stream().allMatch(OptionalLong::isEmpty)) {
            throw new UsageException("--migrate-sql is a query, so the staged rows would go nowhere. "
                    + "Give a statement that changes the target, such as INSERT INTO ... SELECT ...");
        }
        return sorted(results);
    }

    /** Ladle's own column shows only to SQL that names it, so that {@code SELECT *} gives the user's columns. */
    private String relation(StagedRows rows) {
        StagedSql sql = new StagedSql(syntax);
        if (rows.ordinal().isEmpty() && rows.tables().size() == 1) {
            return sql.relation(rows);
        }
        boolean wantsOrdinal = text.toLowerCase(Locale.ROOT).contains(StagedRows.ORDINAL);
        List<String> columns = new ArrayList<>(rows.columns().names());
        rows.ordinal().filter(ordinal -> wantsOrdinal).ifPresent(ordinal -> columns.add(ordinal.name()));
        return rows.tables().stream()
                .map(table -> "SELECT " + syntax.quote(columns) + " FROM " + syntax.quote(table.name()))
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    }

    private String withStaging(String relation) {
        return UserSql.replace(text, STAGING.matcher(code), relation);
    }

    /** Where the results do not pair off with the statements, as in a block, all count as inserted. */
    private SqlCounts sorted(List<OptionalLong> results) {
        List<String> verbs = verbs();
        long inserted = 0;
        long updated = 0;
        long deleted = 0;
        for (int index = 0; index < results.size(); index++) {
            long count = results.get(index).orElse(0);
            switch (verbs.size() == results.size() ? verbs.get(index) : "INSERT") {
                case "DELETE" -> deleted += count;
                case "UPDATE" -> updated += count;
                case "CREATE", "SELECT" -> {
                    // These fill a table on the way, and not the target.
                }
                default -> inserted += count;
            }
        }
        return new SqlCounts(inserted, updated, deleted);
    }

    /** The word that says what each statement does. */
    private List<String> verbs() {
        String outermost = code;
        while (INNERMOST_PARENTHESES.matcher(outermost).find()) {
            outermost = INNERMOST_PARENTHESES.matcher(outermost).replaceAll(" ");
        }
        return Stream.of(outermost.split(";"))
                .map(VERB::matcher)
                .filter(Matcher::lookingAt)
                .map(verb -> verb.group(1).toUpperCase(Locale.ROOT))
                .toList();
    }
}
