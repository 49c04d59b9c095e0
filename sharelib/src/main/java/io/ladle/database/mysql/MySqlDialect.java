package io.ladle.database.mysql;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.Database;
import io.ladle.database.jdbc.JdbcDialect;
import io.ladle.database.jdbc.JdbcErrors;
import io.ladle.database.jdbc.Session;
import java.sql.SQLException;
import java.util.List;

/** MySQL and MariaDB. Either URL scheme works with either driver. */
public final class MySqlDialect extends JdbcDialect {
    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
    }

    @Override
    protected List<String> drivers(String url) {
        return List.of(Client.CONNECTOR_J.className(), Client.MARIADB.className());
    }

    @Override
    protected JdbcErrors errors(ConnectionSettings settings) {
        return new MySqlErrors(settings);
    }

    @Override
    protected Session connect(ConnectionSettings settings) throws SQLException {
        Client client = Client.choose(settings);
        return new MySqlSession(client.connect(settings), settings, client);
    }

    @Override
    protected Database database(Session session, JdbcErrors errors) throws SQLException {
        MySqlSession mysql = (MySqlSession) session;
        mysql.configure();
        return new MySqlDatabase(mysql, errors);
    }
}
