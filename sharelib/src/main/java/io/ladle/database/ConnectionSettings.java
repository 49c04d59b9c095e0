package io.ladle.database;

import io.ladle.row.Loss;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a database. The URL and the properties may hold secrets, so the whole of it is treated as one: it
 * travels to tasks among the job's credentials, and prints only masked.
 *
 * @param driver the class that the user named, if any
 * @param properties for the driver, with {@code user} and {@code password} among them when they were given
 * @param options for the dialect: {@code fetch-size}, {@code relaxed-isolation}, {@code timeout} in seconds,
 *     {@code time-zone} for the session, the arguments after {@code --} by their flags' names, and properties
 *     such as {@code oraoop.*} and {@code pgbulkload.*}
 */
public record ConnectionSettings(
        String url, @Nullable String driver, Map<String, String> properties, Map<String, String> options)
        implements Serializable {
    public ConnectionSettings {
        properties = Map.copyOf(properties);
        options = Map.copyOf(options);
    }

    public static ConnectionSettings of(String url) {
        return new ConnectionSettings(url, null, Map.of(), Map.of());
    }

    public Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    public ConnectionSettings withOption(String name, String value) {
        Map<String, String> more = new HashMap<>(options);
        more.put(name, value);
        return new ConnectionSettings(url, driver, properties, more);
    }

    /** Whether the {@code allow-loss} option lists this loss. It is for the limits that only a dialect knows. */
    public boolean allows(Loss loss) {
        return List.of(option("allow-loss").orElse("").split(",")).contains(loss.name());
    }

    /** The text with every secret of these settings masked. */
    public String scrub(String text) {
        return Secrets.of(this).scrub(text);
    }

    /** The URL with no secret in it. */
    @Override
    public String toString() {
        return Secrets.maskUrl(url);
    }
}
