package io.ladle.cli.sqoop;

import io.ladle.row.ErrorCode;
import io.ladle.row.UsageException;

/** The wording for what Sqoop does and Ladle does not. */
public final class Refusals {
    public static final String MAINFRAME =
            "Ladle reads no mainframe datasets. Copy them with hadoop distcp from an ftp:// address.";

    public static final String OTHER_VENDOR = "It belongs to another vendor's connector. Without it, Ladle reaches that"
            + " database through its JDBC driver.";

    public static final String JDBC_METASTORE = "A metastore is a directory. Copy the jobs there with \"ladle metastore"
            + " --copy\", and set ladle.meta-connect to it in ladle-site.xml; it then stands in for the URL.";

    private Refusals() {}

    public static UsageException of(String what, String advice) {
        return new UsageException(ErrorCode.SQOOP_UNSUPPORTED, what + " is not supported. " + advice);
    }

    /** Whether the error refuses something by name, as opposed to not understanding it. */
    public static boolean isOne(UsageException error) {
        return error.code() == ErrorCode.SQOOP_UNSUPPORTED;
    }
}
