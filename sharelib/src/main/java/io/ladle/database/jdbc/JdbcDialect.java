package io.ladle.database.jdbc;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.Database;
import io.ladle.database.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Connects with a JDBC driver, and words what goes wrong on the way. */
public abstract class JdbcDialect implements Dialect {
    @Override
    public final Database open(ConnectionSettings settings) {
        JdbcErrors errors = errors(settings);
        Session session;
        try {
            session = connect(settings);
        } catch (SQLException e) {
            throw errors.explainConnecting(e);
        }
        try {
            session.connection().setAutoCommit(false);
            return database(session, errors);
        } catch (SQLException e) {
            session.close();
            throw errors.explain(e);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public void warmUp(String url) {
        drivers(url).forEach(Drivers::load);
    }

    /** The classes of this product's drivers, the preferred one first. Naming them saves loading every driver. */
    protected abstract List<String> drivers(String url);

    /** The product's parts, on a connection that has auto-commit off. */
    protected abstract Database database(Session session, JdbcErrors errors) throws SQLException;

    /** Properties for the driver, which the user's own override. */
    protected Map<String, String> defaults(ConnectionSettings settings) {
        return Map.of();
    }

    protected JdbcErrors errors(ConnectionSettings settings) {
        return new JdbcErrors(settings);
    }

    protected Session connect(ConnectionSettings settings) throws SQLException {
        Connection connection = Drivers.connect(settings, drivers(settings.url()), defaults(settings));
        return new Session(connection, settings);
    }
}
