package io.ladle.transfer.exporting.publish;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;

/** A commit may or may not have happened. Whoever catches this deletes nothing. */
public final class OutcomeUnknownException extends FailureException {
    private static final long serialVersionUID = 1L;

    OutcomeUnknownException(String message, Throwable cause) {
        super(ErrorCode.OUTCOME_UNKNOWN, message, cause);
    }
}
