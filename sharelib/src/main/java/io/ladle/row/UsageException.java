package io.ladle.row;

import org.jspecify.annotations.Nullable;

/** The flags are wrong, whatever the database and the files hold. */
public final class UsageException extends LadleException {
    public static final int EXIT_CODE = 2;

    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        this(message, null);
    }

    public UsageException(String message, @Nullable Throwable cause) {
        this(ErrorCode.USAGE, message, cause);
    }

    public UsageException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public UsageException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }

    @Override
    public int exitCode() {
        return EXIT_CODE;
    }
}
