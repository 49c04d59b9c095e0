package io.ladle.database.oracle;

import io.ladle.database.Refusal;
import io.ladle.database.jdbc.JdbcTransactions;
import io.ladle.database.jdbc.Session;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which ORA numbers are about a row. A failed statement undoes only itself. */
final class OracleTransactions extends JdbcTransactions {
    private static final int UNIQUE_VIOLATION = 1;

    /** NULL set by an update, a view's check option, not a number, an interval or JSON, too long, no partition for it. */
    private static final Set<Integer> ABOUT_A_ROW = Set.of(1407, 1402, 1722, 1867, 40441, 1461, 12899, 14400);

    /** The name is taken, the columns are indexed already, no quota, no quota at all. */
    private static final Set<Integer> NOT_POSSIBLE = Set.of(955, 1408, 1536, 1950);

    private static final int FIRST_RAISED_BY_USERS = 20_000;
    private static final int LAST_RAISED_BY_USERS = 20_999;
    private static final Pattern COLUMN = Pattern.compile("\"[^\"]+\"\\.\"[^\"]+\"\\.\"([^\"]+)\"");

    OracleTransactions(Session session) {
        super(session);
    }

    @Override
    public void checkConstraintsNow() throws SQLException {
        session.execute("SET CONSTRAINTS ALL IMMEDIATE");
    }

    @Override
    protected boolean isAboutARow(SQLException error) {
        int code = error.getErrorCode();
        return ABOUT_A_ROW.contains(code)
                || (code >= FIRST_RAISED_BY_USERS && code <= LAST_RAISED_BY_USERS)
                || isDuplicateKey(error)
                || super.isAboutARow(error);
    }

    @Override
    protected boolean isDuplicateKey(SQLException error) {
        return error.getErrorCode() == UNIQUE_VIOLATION || super.isDuplicateKey(error);
    }

    @Override
    protected boolean isNotAllowed(SQLException error) {
        return NOT_POSSIBLE.contains(error.getErrorCode())
                || OracleErrors.isNotGranted(error)
                || super.isNotAllowed(error);
    }

    /** After the first line come PL/SQL's stack and a link to the manual. */
    @Override
    protected Refusal describe(SQLException error, Refusal.Cause cause) {
        String reason = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
        Matcher column = COLUMN.matcher(reason);
        return new Refusal(cause, column.find() ? column.group(1) : "", reason);
    }

    @Override
    public void release(Savepoint savepoint) {
        // Oracle has no statement for it.
    }
}
