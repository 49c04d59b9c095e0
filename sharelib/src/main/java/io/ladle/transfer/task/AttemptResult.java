package io.ladle.transfer.task;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.TransientException;
import io.ladle.row.UsageException;
import java.io.Serializable;

/** How one attempt of a map task ended. */
sealed interface AttemptResult extends Serializable {
    record Done(int index, Serializable result) implements AttemptResult {}

    /** Only the words travel: a driver's exception need not be serializable, and may hold a secret. */
    record Failed(int exitCode, ErrorCode code, String message) implements AttemptResult {
        LadleException toException() {
            return switch (exitCode) {
                case TransientException.EXIT_CODE -> new TransientException(code, message);
                case UsageException.EXIT_CODE -> new UsageException(code, message);
                default -> new FailureException(code, message);
            };
        }
    }
}
