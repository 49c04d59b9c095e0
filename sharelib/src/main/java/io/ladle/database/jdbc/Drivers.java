package io.ladle.database.jdbc;

import io.ladle.database.ConnectionSettings;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds a JDBC driver and connects with it. */
public final class Drivers {
    private Drivers() {}

    /**
     * Connects with the class that the user named, else with one of the known classes, else with any driver that takes
     * the URL. So a script that names the class of a driver's old release goes on working.
     *
     * @param defaults properties that the user's own override
     */
    public static Connection connect(ConnectionSettings settings, List<String> known, Map<String, String> defaults)
            throws SQLException {
        Properties properties = new Properties();
        properties.putAll(defaults);
        properties.putAll(settings.properties());
        List<String> names = Stream.concat(Stream.ofNullable(settings.driver()), known.stream())
                .toList();
        boolean installed = false;
        for (String name : names) {
            Optional<Driver> driver = load(name);
            if (driver.isPresent() && driver.get().acceptsURL(settings.url())) {
                return driver.get().connect(settings.url(), properties);
            }
            installed |= driver.isPresent();
        }
        for (Driver driver : ServiceLoader.load(Driver.class, loader())) {
            if (driver.acceptsURL(settings.url())) {
                return driver.connect(settings.url(), properties);
            }
        }
        if (installed) {
            throw new UsageException("The JDBC driver does not understand the URL " + settings + ". Check --connect.");
        }
        throw new FailureException(
                ErrorCode.DRIVER_MISSING,
                "There is no JDBC driver for " + settings
                        + (names.isEmpty() ? "" : " (" + names.get(0) + " was not found)")
                        + ". Put the driver's jar beside ladle.jar: under Oozie, in the ladle sharelib or in the workflow's lib"
                        + " directory.");
    }

    /** The driver of that class, if its jar is there. */
    public static Optional<Driver> load(String className) {
        try {
            return Optional.of(Class.forName(className, true, loader())
                    .asSubclass(Driver.class)
                    .getDeclaredConstructor()
                    .newInstance());
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new UsageException(className + " cannot be used as a JDBC driver. Check --driver.", e);
        }
    }

    /** Hadoop's -libjars extends the thread's loader, not the one that loaded Ladle. */
    private static ClassLoader loader() {
        return Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), Drivers.class.getClassLoader());
    }
}
