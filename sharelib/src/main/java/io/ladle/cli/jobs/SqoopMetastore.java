package io.ladle.cli.jobs;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.jdbc.Drivers;
import io.ladle.database.jdbc.Session;
import io.ladle.row.FailureException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** Reads Sqoop's metastore. Its usual database, HSQLDB 1.8, is too old for any dialect, so this is plain JDBC. */
final class SqoopMetastore {
    private static final String HSQLDB_DRIVER = "org.hsqldb.jdbcDriver";

    /** Without {@code ifexists}, a mistyped path would become a new, empty database. */
    private static final Map<String, String> HSQLDB_DEFAULTS =
            Map.of("user", "SA", "password", "", "ifexists", "true", "shutdown", "true");

    private SqoopMetastore() {}

    static List<SqoopJob> read(ConnectionSettings settings, Configuration conf) {
        boolean isHsqldb = settings.url().startsWith("jdbc:hsqldb:");
        if (isHsqldb && Drivers.load(HSQLDB_DRIVER).isEmpty()) {
            throw new FailureException("Reading that metastore takes its driver. Add -libjars with the hsqldb jar in"
                    + " Sqoop's lib directory.");
        }
        try (Session session = new Session(
                Drivers.connect(settings, List.of(HSQLDB_DRIVER), isHsqldb ? HSQLDB_DEFAULTS : Map.of()), settings)) {
            String root = tableName(conf.get("sqoop.hsqldb.root.table.name", "SQOOP_ROOT"));
            List<String> named =
                    session.strings("SELECT propval FROM " + root + " WHERE propname LIKE '%job.info.table'");
            String table = tableName(named.isEmpty() ? "SQOOP_SESSIONS" : named.get(0));
            Map<String, SqoopJob> jobs = new TreeMap<>();
            for (String[] row : session.list(
                    "SELECT job_name, propclass, propname, propval FROM " + table + " WHERE propval IS NOT NULL",
                    row -> new String[] {row.getString(1), row.getString(2), row.getString(3), row.getString(4)})) {
                SqoopJob job =
                        jobs.computeIfAbsent(row[0], name -> new SqoopJob(name, new TreeMap<>(), new TreeMap<>()));
                (row[1].equals("config") ? job.properties() : job.options()).put(row[2], row[3]);
            }
            return List.copyOf(jobs.values());
        } catch (SQLException e) {
            throw new FailureException("Could not read Sqoop's metastore " + settings + ": " + e.getMessage(), e);
        }
    }

    private static String tableName(String name) {
        if (!name.matches("\\w+")) {
            throw new FailureException("\"" + name + "\" is not a table of Sqoop's metastore.");
        }
        return name;
    }
}
