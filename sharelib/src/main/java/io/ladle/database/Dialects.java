package io.ladle.database;

import io.ladle.row.FailureException;
import java.sql.SQLException;
import java.util.ServiceLoader;

/** Picks the dialect for a URL. */
public final class Dialects {
    private Dialects() {}

    public static Database open(ConnectionSettings settings) {
        for (Dialect dialect : ServiceLoader.load(Dialect.class, Dialect.class.getClassLoader())) {
            if (dialect.accepts(settings.url())) {
                try {
                    return dialect.open(settings);
                } catch (SQLException e) {
                    throw new FailureException(settings.scrub("Could not connect: " + e.getMessage()));
                }
            }
        }
        throw new FailureException("No dialect takes " + settings);
    }
}
