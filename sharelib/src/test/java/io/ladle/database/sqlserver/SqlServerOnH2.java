package io.ladle.database.sqlserver;

import io.ladle.database.Database;
import io.ladle.database.StandIn;
import io.ladle.database.jdbc.JdbcErrors;
import io.ladle.database.jdbc.Session;
import io.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** SQL Server's dialect on H2's MSSQLServer mode, as a login with no grants. Bulk copy needs a real server, so rows go by INSERT. */
public final class SqlServerOnH2 extends StandIn {
    private static final Set<String> LOCKS = ConcurrentHashMap.newKeySet();

    private static final String COLUMNS = """
            SELECT table_schema, table_name, column_name, is_nullable = 'YES', is_identity = 'YES', is_generated = 'ALWAYS'
            FROM information_schema.columns WHERE '[' || table_schema || '].[' || table_name || ']' = ? ORDER BY ordinal_position""";

    private static final String RELATIONS = "SELECT table_name FROM information_schema.tables WHERE table_schema = ?";

    private static final String UNIQUE_COLUMNS = """
            SELECT MIN(column_name) FROM information_schema.index_columns
            WHERE is_unique AND '[' || table_schema || '].[' || table_name || ']' = ? GROUP BY index_name HAVING COUNT(*) = 1""";

    public SqlServerOnH2() {
        super("MSSQLServer");
        refuse("sys\\.dm_", 300);
        rewrite("^SET (NOCOUNT|IDENTITY_INSERT|LOCK_TIMEOUT).*", NOTHING);
        rewrite("^SELECT SCHEMA_NAME.*", COLUMNS);
        rewrite(
                ".*TableHasForeignRef.*",
                "SELECT 1 FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND '[' || table_schema || '].[' || table_name || ']' = ?");
        rewrite("^SELECT name FROM sys\\.objects.*", RELATIONS);
        rewrite("^SELECT name FROM sys\\.tables.*", RELATIONS + " AND table_type = 'BASE TABLE'");
        rewrite(".*sys\\.index_columns.*", UNIQUE_COLUMNS);
        rewrite(".*(sys\\.databases|DATABASEPROPERTYEX).*", "SELECT 1 WHERE FALSE");
        rewrite(".*sys\\.(columns|partitions).*", "SELECT 1 WHERE ? = ''");
        rewrite(".*sys\\.objects.*", "SELECT 1 WHERE ? <> ''");
        rewrite(".*sys\\.indexes.*", "SELECT 1 FROM information_schema.indexes WHERE ? <> '' AND index_name = ?");
        rewrite("^(SELECT .*) INTO (\\S+) (FROM \\(SELECT 1 AS one.*)", "CREATE TABLE $2 AS $1 $3");
        rewrite("^SELECT OBJECT_ID.*", "SELECT ?");
        rewrite("COUNT_BIG", "COUNT");
        rewrite("XACT_STATE\\(\\)", "1");
        rewrite(
                "SYSUTCDATETIME\\(\\)",
                "DATEADD(SECOND, CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) AS BIGINT), TIMESTAMP '1970-01-01 00:00:00')");
    }

    static TestDatabase in(Path directory) {
        String functions = " FOR '" + SqlServerOnH2.class.getName();
        return new SqlServerOnH2()
                .create(
                        directory,
                        "CREATE ALIAS sp_getapplock" + functions + ".lock'",
                        "CREATE ALIAS sp_releaseapplock" + functions + ".unlock'");
    }

    public static int lock(String resource, String mode, String owner, int timeout) {
        return owner.equals("Transaction") || LOCKS.add(resource) ? 0 : -1;
    }

    public static int unlock(String resource, String owner) {
        return LOCKS.remove(resource) ? 0 : -999;
    }

    @Override
    protected Database database(Session session, JdbcErrors errors) throws SQLException {
        return new SqlServerDialect().database(session, errors);
    }
}
