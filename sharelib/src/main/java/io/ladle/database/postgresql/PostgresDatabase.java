package io.ladle.database.postgresql;

import io.ladle.database.Catalog;
import io.ladle.database.Publisher;
import io.ladle.database.Sink;
import io.ladle.database.Source;
import io.ladle.database.jdbc.JdbcDatabase;
import io.ladle.database.jdbc.JdbcErrors;

/** An open connection to PostgreSQL, Greenplum or Cloudberry. */
final class PostgresDatabase extends JdbcDatabase {
    private final PostgresSession postgres;
    private final Server server;

    PostgresDatabase(PostgresSession session, JdbcErrors errors, Server server) {
        super(session, errors, new PostgresSyntax(), new PostgresTypes(server));
        this.postgres = session;
        this.server = server;
    }

    @Override
    public String product() {
        return server.product();
    }

    @Override
    public Catalog catalog() {
        return new PostgresCatalog(session, syntax, server);
    }

    @Override
    public Source source() {
        return new PostgresSource(postgres, syntax, types, catalog(), server);
    }

    @Override
    public Sink sink() {
        return new PostgresSink(postgres, syntax, types, catalog(), server);
    }

    @Override
    public Publisher publisher() {
        return new PostgresPublisher(session, syntax, types, catalog(), server);
    }
}
