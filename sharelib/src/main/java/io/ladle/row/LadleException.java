package io.ladle.row;

import org.jspecify.annotations.Nullable;

/** An error that Ladle understands. Its message is written for the user: what happened, and what to do about it. */
public abstract sealed class LadleException extends RuntimeException
        permits UsageException, FailureException, TransientException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    LadleException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    public abstract int exitCode();

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
