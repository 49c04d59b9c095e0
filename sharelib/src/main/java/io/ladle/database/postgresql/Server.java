package io.ladle.database.postgresql;

import io.ladle.database.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a server is and how it is set up, learned once on connecting.
 *
 * @param banner the text of {@code version()}
 * @param version of PostgreSQL, or of the one that the product is built on, such as 90426 or 150007
 * @param moneyScale the digits that the server's currency has after the point
 * @param moneyPoint that point, as its locale writes it
 * @param zone the one that this role gets in other clients; null if nothing tells
 */
record Server(
        String banner,
        int version,
        boolean standby,
        List<String> searchPath,
        int moneyScale,
        String moneyPoint,
        @Nullable String zone) {
    /**
     * The driver replaces the session's zone with the JVM's, and only a superuser may read the configuration. That leaves
     * the settings for the database and for the roles that fill the {@code %s}, and the zone of the log, which initdb
     * sets along with the other. UTC there proves nothing.
     */
    static final String ZONE = """
            SELECT coalesce(
              (SELECT substr(setting, length('timezone=') + 1) FROM pg_db_role_setting, unnest(setconfig) setting
               WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
                 AND setrole IN (%s) AND setting ILIKE 'timezone=%%'
               ORDER BY setrole DESC, setdatabase DESC LIMIT 1),
              (SELECT zone FROM current_setting('log_timezone') zone WHERE zone !~ '(UTC|GMT)$'))""";

    private static final Pattern GREENPLUM =
            Pattern.compile("\\((Greenplum|Greengage|Apache Cloudberry|Cloudberry)(?: Database)? (\\d+)([\\d.]*)");
    private static final String FACTS =
            """
            SELECT version(), current_setting('server_version_num')::int, pg_is_in_recovery(),
                   current_schemas(false)::text[],
                   length(split_part(1::money::numeric::text, '.', 2)),
                   coalesce(substring(1.5::money::text from '1(.)5'), '.'), (%s)""".formatted(ZONE.formatted("0, (SELECT oid FROM pg_roles WHERE rolname = session_user)"));

    static Server of(Session session) throws SQLException {
        List<Server> server = session.list(
                FACTS,
                row -> new Server(
                        row.getString(1),
                        row.getInt(2),
                        row.getBoolean(3),
                        List.of((String[]) row.getArray(4).getArray()),
                        row.getInt(5),
                        row.getString(6),
                        row.getString(7)));
        session.connection().rollback();
        return server.get(0);
    }

    /** @param release such as 906 for 9.6, or 1400 for 14 */
    boolean isAtLeast(int release) {
        return version / 100 >= release;
    }

    /** Cloudberry and Greengage are forks of Greenplum. */
    boolean isGreenplum() {
        return GREENPLUM.matcher(banner).find();
    }

    /** Some builds of Greenplum 6 accept another session's snapshot and then ignore it on the segments. */
    boolean sharesSnapshots() {
        boolean greenplum6 = GREENPLUM
                .matcher(banner)
                .results()
                .anyMatch(
                        product -> !product.group(1).endsWith("Cloudberry") && Integer.parseInt(product.group(2)) < 7);
        return !greenplum6 && (!standby || isAtLeast(1000));
    }

    boolean runsOnWindows() {
        return banner.contains("Visual C++") || banner.contains("mingw") || banner.contains("windows");
    }

    String product() {
        return GREENPLUM
                .matcher(banner)
                .results()
                .map(Server::nameAndRelease)
                .findFirst()
                .orElse("PostgreSQL " + version / 10000 + "."
                        + (isAtLeast(1000) ? version % 100 : version / 100 % 100));
    }

    private static String nameAndRelease(MatchResult product) {
        return product.group(1) + " " + product.group(2) + product.group(3);
    }
}
