package io.ladle.database.postgresql;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.jdbc.JdbcSyntax;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * What Ladle sets for one transaction. Nothing is set for the session, which behind a pooler such as PgBouncer is
 * someone else's afterwards.
 */
record LocalSettings(Server server, ConnectionSettings settings, JdbcSyntax syntax) {
    /** The application name of a transaction that only reads, so that no other run waits for it as for a writer. */
    static final String READER = PostgresSession.APPLICATION + " reading";

    private static final Pattern CLOCK = Pattern.compile(
            "\\b(current_(date|time|timestamp)|localtime|localtimestamp)\\b|\\b(now|(clock|statement|transaction)_timestamp)\\s*\\(",
            Pattern.CASE_INSENSITIVE);

    /** Whether defaults, triggers and the user's SQL see the clock that the server's other clients see. */
    static boolean followsServersZone(Server server, ConnectionSettings settings) {
        return server.zone() != null
                && !settings.options().zoneIsNamed()
                && settings.options().rules().zone().equals(ZoneOffset.UTC);
    }

    /** Any other query has its literals read in the zone of the files, on which a partition's window depends. */
    boolean readsInServersZone(String query) {
        return followsServersZone(server, settings)
                && CLOCK.matcher(query).find()
                && syntax.parse(query).mentions(CLOCK);
    }

    String forReading(String query) {
        List<String> values = common(readsInServersZone(query) ? serversZone() : filesZone());
        values.add("application_name = '" + READER + "'");
        values.add("extra_float_digits = 3");
        values.add("bytea_output = hex");
        if (server.isAtLeast(905)) {
            // Off does not lift a policy. It makes one that would hide rows an error.
            values.add("row_security = " + (settings.options().rowSecurity() ? "on" : "off"));
        }
        if (server.isAtLeast(1100)) {
            // Compiling a plain scan takes longer than it saves, and far longer with many partitions.
            values.add("jit = off");
        }
        return statements(values);
    }

    String forLoading() {
        List<String> values = common(followsServersZone(server, settings) ? serversZone() : filesZone());
        // The driver reads nothing during COPY, so a trigger's notices would fill the socket and stop both sides.
        values.add("client_min_messages = error");
        values.add("application_name TO DEFAULT");
        if (server.isAtLeast(905)) {
            values.add("row_security = on");
        }
        return statements(values);
    }

    private List<String> common(String timeZone) {
        List<String> values = new ArrayList<>(List.of("IntervalStyle = postgres", timeZone));
        if (server.isAtLeast(906)) {
            values.add("idle_in_transaction_session_timeout = 0");
        }
        if (server.isAtLeast(1400) && !server.runsOnWindows()) {
            // Without it, a slow query runs on after its client was killed.
            values.add("client_connection_check_interval = '2s'");
        }
        return values;
    }

    private String serversZone() {
        return "TIME ZONE " + syntax.string(Objects.requireNonNull(server.zone()));
    }

    /** The driver starts a session in the JVM's zone. The server would read a bare offset with the opposite sign. */
    private String filesZone() {
        ZoneId zone = settings.options().rules().zone().normalized();
        if (zone.equals(ZoneOffset.UTC)) {
            return "TIME ZONE 'UTC'";
        }
        return zone instanceof ZoneOffset
                ? "TIME ZONE INTERVAL " + syntax.string(zone.getId()) + " HOUR TO MINUTE"
                : "TIME ZONE " + syntax.string(zone.getId());
    }

    private static String statements(List<String> values) {
        return "SET LOCAL " + String.join("; SET LOCAL ", values);
    }
}
