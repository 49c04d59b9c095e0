package io.ladle.row;

import org.jspecify.annotations.Nullable;

/** The run failed for a reason that may pass, such as a lost connection. A retry is safe. */
public final class TransientException extends LadleException {
    public static final int EXIT_CODE = 75;

    private static final long serialVersionUID = 1L;

    public TransientException(String message) {
        this(message, null);
    }

    public TransientException(String message, @Nullable Throwable cause) {
        this(ErrorCode.TEMPORARY, message, cause);
    }

    public TransientException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public TransientException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }

    @Override
    public int exitCode() {
        return EXIT_CODE;
    }
}
