package io.ladle.database.sqlserver;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.Database;
import io.ladle.database.StandIn;
import io.ladle.database.jdbc.JdbcDialect;
import io.ladle.database.jdbc.JdbcErrors;
import io.ladle.database.jdbc.Session;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** SQL Server's dialect on H2's MSSQLServer mode, as a login with no grants. Bulk copy needs a real server, so rows go by INSERT. */
public final class SqlServerOnH2 extends JdbcDialect {
    private static final String FOLDER = "sqlserver-on-h2";
    private static final Set<String> LOCKS = ConcurrentHashMap.newKeySet();

    private static final StandIn SQL_SERVER = new StandIn()
            .refuse("sys\\.dm_", 300)
            .rewrite("^SET (NOCOUNT|IDENTITY_INSERT|LOCK_TIMEOUT).*", StandIn.NOTHING)
            .rewrite(".*(sys\\.databases|DATABASEPROPERTYEX).*", "SELECT 1 WHERE FALSE")
            .rewrite(".*sys\\.(columns|partitions).*", "SELECT 1 WHERE ? = ''")
            .rewrite(".*sys\\.objects.*", "SELECT 1 WHERE ? <> ''")
            .rewrite(".*sys\\.indexes.*", "SELECT 1 FROM information_schema.indexes WHERE ? <> '' AND index_name = ?")
            .rewrite("^(SELECT .*) INTO (\\S+) (FROM \\(SELECT 1 AS one.*)", "CREATE TABLE $2 AS $1 $3")
            .rewrite("COUNT_BIG", "COUNT")
            .rewrite("XACT_STATE\\(\\)", "1")
            .rewrite(
                    "SYSUTCDATETIME\\(\\)",
                    "DATEADD(SECOND, CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) AS BIGINT), TIMESTAMP '1970-01-01 00:00:00')");

    static TestDatabase create(Path directory) {
        TestDatabase database = TestDatabase.h2(directory.resolve(FOLDER), ";MODE=MSSQLServer;DB_CLOSE_DELAY=2");
        String functions = " FOR '" + SqlServerOnH2.class.getName();
        database.execute(
                "CREATE ALIAS sp_getapplock" + functions + ".lock'",
                "CREATE ALIAS sp_releaseapplock" + functions + ".unlock'");
        return database;
    }

    public static int lock(String resource, String mode, String owner, int timeout) {
        return owner.equals("Transaction") || LOCKS.add(resource) ? 0 : -1;
    }

    public static int unlock(String resource, String owner) {
        return LOCKS.remove(resource) ? 0 : -999;
    }

    @Override
    public boolean accepts(String url) {
        return url.contains(FOLDER);
    }

    @Override
    protected List<String> drivers(String url) {
        return List.of();
    }

    @Override
    protected Session connect(ConnectionSettings settings) throws SQLException {
        return new Session(SQL_SERVER.connect(settings), settings);
    }

    @Override
    protected Database database(Session session, JdbcErrors errors) throws SQLException {
        return new SqlServerDialect().database(session, errors);
    }
}
