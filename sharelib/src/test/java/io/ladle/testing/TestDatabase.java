package io.ladle.testing;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.DialectOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A database for one test. It holds no connection, and all its roles have one password.
 *
 * @param user the role that Ladle is given, by {@link #flags} and {@link #settings}
 * @param owner the role that makes fixtures and checks results, with plain JDBC
 * @param readOnlyUser the role that {@link #readOnly} gives Ladle
 */
public record TestDatabase(String url, String user, String password, String owner, String readOnlyUser) {
    /** A database with one role for everything. */
    public TestDatabase(String url, String user, String password) {
        this(url, user, password, user, user);
    }

    /** An empty database on {@link PostgresServer#shared}. */
    public static TestDatabase postgres() {
        return PostgresServer.shared().newDatabase();
    }

    /** An empty H2 database in a file of that directory. One process can have it open at a time. */
    public static TestDatabase h2(Path directory) {
        return h2(directory, "");
    }

    /** @param urlSettings such as {@code ;MODE=Oracle} */
    public static TestDatabase h2(Path directory, String urlSettings) {
        return new TestDatabase("jdbc:h2:" + directory.resolve("h2").toAbsolutePath() + urlSettings, "sa", "h2-s3cret");
    }

    /** The same database as another user with the same password, such as {@link PostgresServer#SUPERUSER}. */
    public TestDatabase as(String otherUser) {
        return new TestDatabase(url, otherUser, password);
    }

    /** Ladle gets a role with SELECT and nothing else, which is all that an import may need. */
    public TestDatabase readOnly() {
        return withUser(readOnlyUser);
    }

    /** Ladle gets that role, and the owner still makes the fixtures. */
    public TestDatabase withUser(String otherUser) {
        return new TestDatabase(url, otherUser, password, owner, readOnlyUser);
    }

    /** The same roles by another way, such as a proxy or a standby. */
    public TestDatabase withUrl(String otherUrl) {
        return new TestDatabase(otherUrl, user, password, owner, readOnlyUser);
    }

    public ConnectionSettings settings() {
        return settings(DialectOptions.DEFAULT);
    }

    public ConnectionSettings settings(DialectOptions options) {
        return new ConnectionSettings(url, null, Map.of("user", user, "password", password), options);
    }

    public List<String> flags() {
        return List.of("--connect", url, "--username", user, "--password", password);
    }

    /** A new connection of the owner's, with auto-commit on. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, owner, password);
    }

    /** Runs the statements on one connection, committing each. */
    public void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each row as the driver's text for its values, joined by {@code |}, with {@code NULL} for a missing one. */
    public List<String> rows(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= width; column++) {
                    String value = result.getString(column);
                    row.add(value == null ? "NULL" : value);
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** @param table as it is written in SQL; a WHERE clause may follow */
    public long count(String table) {
        return Long.parseLong(rows("SELECT count(*) FROM " + table).get(0));
    }
}
