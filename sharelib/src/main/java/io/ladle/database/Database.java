package io.ladle.database;

import io.ladle.row.LadleException;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * One open connection, with what its dialect knows. Auto-commit is off. One thread uses it at a time, but any thread may
 * call {@link #abort}.
 */
public interface Database extends AutoCloseable {
    /** The product as people name it, such as "PostgreSQL 15.7". */
    String product();

    Connection connection();

    Syntax syntax();

    Catalog catalog();

    Source source();

    Sink sink();

    Publisher publisher();

    /** Words a driver's error for the user, with no secret in it, and tells whether a retry may help. */
    LadleException explain(SQLException error);

    /** Stops the statement that the server is running, and drops the connection. */
    void abort();

    /** Rolls back what is not committed, and disconnects. */
    @Override
    void close();
}
