package io.ladle.database.postgresql;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.Database;
import io.ladle.database.jdbc.JdbcDialect;
import io.ladle.database.jdbc.JdbcErrors;
import io.ladle.database.jdbc.Session;
import java.sql.SQLException;
import java.util.List;

/** PostgreSQL and the products built on it. */
public final class PostgresDialect extends JdbcDialect {
    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:postgresql:");
    }

    @Override
    protected List<String> drivers(String url) {
        return PostgresSession.DRIVERS;
    }

    @Override
    protected JdbcErrors errors(ConnectionSettings settings) {
        return new PostgresErrors(settings);
    }

    @Override
    protected Session connect(ConnectionSettings settings) throws SQLException {
        return PostgresSession.open(settings);
    }

    @Override
    protected Database database(Session session, JdbcErrors errors) throws SQLException {
        return new PostgresDatabase((PostgresSession) session, errors, Server.of(session));
    }
}
