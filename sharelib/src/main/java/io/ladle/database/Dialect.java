package io.ladle.database;

import java.sql.SQLException;

/** One family of databases. Implementations are found with {@link java.util.ServiceLoader}, so they load no driver early. */
public interface Dialect {
    boolean accepts(String url);

    Database open(ConnectionSettings settings) throws SQLException;
}
