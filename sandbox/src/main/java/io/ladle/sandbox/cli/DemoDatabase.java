package io.ladle.sandbox.cli;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.h2.tools.Server;

/** An H2 server in this process, on the loopback interface, with a full table and an empty one like it. */
final class DemoDatabase implements AutoCloseable {
    static final String USER = "DEMO";

    private static final String TABLES = """
            CREATE TABLE employee (
                id BIGINT PRIMARY KEY, name VARCHAR(60) NOT NULL, salary DECIMAL(10, 2), hired DATE, note VARCHAR(60));
            CREATE TABLE employee_copy AS SELECT * FROM employee;
            INSERT INTO employee
            SELECT x, 'Employee ' || x, 30000 + x * 1.25, DATEADD(DAY, MOD(x, 5000), DATE '2010-01-01'),
                   CASE MOD(x, 5) WHEN 1 THEN 'Sales, north' WHEN 2 THEN 'null' WHEN 3 THEN 'two' || CHAR(10) || 'lines'
                                  WHEN 4 THEN '' END
            FROM SYSTEM_RANGE(1, %d)
            """;

    private final String password = UUID.randomUUID().toString();
    private final Connection connection;
    private final Server server;

    DemoDatabase(int rows) throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        connection = DriverManager.getConnection("jdbc:h2:mem:company", USER, password);
        try (Statement statement = connection.createStatement()) {
            statement.execute(TABLES.formatted(rows));
        }
        server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    }

    String url() {
        return "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:company";
    }

    String password() {
        return password;
    }

    long count(String rows) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT count(*) FROM " + rows)) {
            result.next();
            return result.getLong(1);
        }
    }

    @Override
    public void close() throws SQLException {
        server.stop();
        connection.close();
    }
}
