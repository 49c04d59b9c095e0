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
        super(message, cause);
    }

    @Override
    public int exitCode() {
        return EXIT_CODE;
    }
}
