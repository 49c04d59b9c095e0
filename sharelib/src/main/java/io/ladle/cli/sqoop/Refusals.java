package io.ladle.cli.sqoop;

import io.ladle.row.UsageException;

/** The wording for what Sqoop does and Ladle does not. */
public final class Refusals {
    public static final String MAINFRAME =
            "Ladle reads no mainframe datasets. Copy them with hadoop distcp from an ftp:// address.";

    public static final String OTHER_VENDOR = "It belongs to another vendor's connector. Without it, Ladle reaches that"
            + " database through its JDBC driver.";

    private Refusals() {}

    public static UsageException of(String what, String advice) {
        return new UsageException(what + " is not supported. " + advice);
    }
}
