package io.ladle.database;

import io.ladle.row.UsageException;
import java.util.ServiceLoader;

/** Opens a database through the dialect that knows it best. */
public final class Dialects {
    private Dialects() {}

    /** Loads what {@link #open} will need for such a URL, without connecting. */
    public static void warmUp(String url) {
        for (Dialect dialect : ServiceLoader.load(Dialect.class, Dialects.class.getClassLoader())) {
            if (dialect.accepts(url) && !dialect.isLastResort()) {
                dialect.warmUp(url);
                return;
            }
        }
    }

    /** @throws io.ladle.row.LadleException if it cannot connect, saying why and whether a retry may help */
    public static Database open(ConnectionSettings settings) {
        Dialect lastResort = null;
        for (Dialect dialect : ServiceLoader.load(Dialect.class, Dialects.class.getClassLoader())) {
            if (dialect.accepts(settings.url())) {
                if (!dialect.isLastResort()) {
                    return dialect.open(settings);
                }
                lastResort = dialect;
            }
        }
        if (lastResort == null) {
            throw new UsageException(
                    "--connect takes a JDBC URL, such as jdbc:postgresql://host:5432/database, and got " + settings);
        }
        return lastResort.open(settings);
    }
}
