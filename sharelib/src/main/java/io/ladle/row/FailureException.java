package io.ladle.row;

import org.jspecify.annotations.Nullable;

/** The run failed, and the same run would fail again. */
public non-sealed class FailureException extends LadleException {
    public static final int EXIT_CODE = 1;

    private static final long serialVersionUID = 1L;

    public FailureException(String message) {
        this(message, null);
    }

    public FailureException(String message, @Nullable Throwable cause) {
        this(ErrorCode.FAILURE, message, cause);
    }

    public FailureException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public FailureException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }

    @Override
    public int exitCode() {
        return EXIT_CODE;
    }
}
