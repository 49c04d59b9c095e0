package io.ladle.database;

/** One family of databases. Implementations are found with {@link java.util.ServiceLoader}, so they load no driver early. */
public interface Dialect {
    boolean accepts(String url);

    /** Loads the driver, and whatever else makes a first login slow. It opens no connection. */
    void warmUp(String url);

    /** Whether any other dialect that accepts a URL goes first. */
    default boolean isLastResort() {
        return false;
    }

    /** @throws io.ladle.row.LadleException if it cannot connect, saying why and whether a retry may help */
    Database open(ConnectionSettings settings);
}
