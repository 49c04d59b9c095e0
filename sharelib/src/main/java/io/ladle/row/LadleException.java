package io.ladle.row;

import org.jspecify.annotations.Nullable;

/** An error that Ladle understands. Its message is written for the user: what happened, and what to do about it. */
public abstract sealed class LadleException extends RuntimeException
        permits UsageException, FailureException, TransientException {
    private static final long serialVersionUID = 1L;

    LadleException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    public abstract int exitCode();

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
