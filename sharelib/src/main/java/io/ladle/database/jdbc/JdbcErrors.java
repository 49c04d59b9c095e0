package io.ladle.database.jdbc;

import io.ladle.database.ConnectionSettings;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.TransientException;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Words a driver's errors, and tells those that may pass from those that will not. */
public class JdbcErrors {
    private static final int DEEPEST_CAUSE = 10;
    private static final Map<String, ErrorCode> BY_CLASS = Map.of(
            "08",
            ErrorCode.CONNECTION_LOST,
            "22",
            ErrorCode.BAD_VALUE,
            "23",
            ErrorCode.CONSTRAINT_VIOLATION,
            "28",
            ErrorCode.AUTHENTICATION);

    private final ConnectionSettings settings;

    public JdbcErrors(ConnectionSettings settings) {
        this.settings = settings;
    }

    public final LadleException explain(SQLException error) {
        return classify(error, "The database reported: ", UnaryOperator.identity());
    }

    public final LadleException explainConnecting(SQLException error) {
        return classify(error, "Cannot connect to " + settings + ": ", JdbcErrors::whileConnecting);
    }

    /** Whether the same work may succeed later: a lost connection, a deadlock, a server that is starting. */
    protected boolean isTransient(SQLException error) {
        return error instanceof SQLTransientException
                || error instanceof SQLRecoverableException
                || state(error).startsWith("40")
                // 08004 is a server that answered and refused.
                || (state(error).startsWith("08") && !state(error).equals("08004"))
                || networkFault(error).isPresent();
    }

    /** By the SQL states of the standard, of ODBC and of H2. A dialect knows its own numbers besides. */
    protected ErrorCode code(SQLException error) {
        if (error instanceof SQLTimeoutException || causes(error).anyMatch(SocketTimeoutException.class::isInstance)) {
            return ErrorCode.TIMEOUT;
        }
        if (networkFault(error).isPresent()) {
            return ErrorCode.CONNECTION_LOST;
        }
        return switch (state(error)) {
            case "40001" -> ErrorCode.DEADLOCK;
            case "42501", "90096" -> ErrorCode.PERMISSION_DENIED;
            case "42S02", "42S03", "42S04" -> ErrorCode.NO_SUCH_TABLE;
            case "42S22", "42703" -> ErrorCode.NO_SUCH_COLUMN;
            default -> BY_CLASS.getOrDefault(StringUtils.left(state(error), 2), ErrorCode.DATABASE);
        };
    }

    /** The driver's message, without what would not help the user. */
    protected String wording(SQLException error) {
        return String.valueOf(error.getMessage()).strip();
    }

    /** What the user can do about it, as a sentence; empty if the error speaks for itself. */
    protected String advice(SQLException error) {
        return state(error).startsWith("28") ? "Check --username and the password." : "";
    }

    protected static String state(SQLException error) {
        return Objects.requireNonNullElse(error.getSQLState(), "");
    }

    protected static Stream<Throwable> causes(SQLException error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
    }

    private LadleException classify(SQLException reported, String opening, UnaryOperator<ErrorCode> narrowing) {
        // A failed batch keeps the server's own error next in the chain.
        SQLException error = Objects.requireNonNullElse(
                reported instanceof BatchUpdateException ? reported.getNextException() : null, reported);
        String text = settings.scrub(wording(error));
        String fault =
                networkFault(error).map(cause -> " (" + describe(cause) + ")").orElse("");
        String advice = advice(error);
        String message = opening
                + text
                + settings.scrub(fault)
                + (advice.isEmpty() ? "" : (text.endsWith(".") ? " " : ". ") + advice);

        // The driver's own exception may quote the URL, and a stack trace would print it.
        SQLException scrubbed = new SQLException(text, error.getSQLState(), error.getErrorCode());
        scrubbed.setStackTrace(error.getStackTrace());
        ErrorCode code = narrowing.apply(code(error));
        return isTransient(error)
                ? new TransientException(code, message, scrubbed)
                : new FailureException(code, message, scrubbed);
    }

    private static ErrorCode whileConnecting(ErrorCode code) {
        return code == ErrorCode.AUTHENTICATION || code == ErrorCode.PERMISSION_DENIED
                ? code
                : ErrorCode.CONNECTION_FAILED;
    }

    private static Optional<Throwable> networkFault(SQLException error) {
        return causes(error)
                .filter(cause -> cause instanceof SocketException
                        || cause instanceof SocketTimeoutException
                        || cause instanceof UnknownHostException
                        || cause instanceof EOFException)
                .findFirst();
    }

    private static String describe(Throwable fault) {
        if (fault instanceof UnknownHostException) {
            return "unknown host " + fault.getMessage();
        }
        return Objects.requireNonNullElse(fault.getMessage(), "the server closed the connection");
    }
}
