package io.ladle.database.sqlserver;

import io.ladle.database.Catalog;
import io.ladle.database.Publisher;
import io.ladle.database.Sink;
import io.ladle.database.Source;
import io.ladle.database.jdbc.JdbcDatabase;
import io.ladle.database.jdbc.JdbcErrors;
import io.ladle.database.jdbc.Session;

/** An open connection to SQL Server. */
final class SqlServerDatabase extends JdbcDatabase {
    private final SqlServerTypes sqlServerTypes;

    SqlServerDatabase(Session session, JdbcErrors errors) {
        this(session, errors, new SqlServerTypes(session.settings()));
    }

    private SqlServerDatabase(Session session, JdbcErrors errors, SqlServerTypes types) {
        super(session, errors, new SqlServerSyntax(), types);
        sqlServerTypes = types;
    }

    @Override
    public Catalog catalog() {
        return new SqlServerCatalog(session, syntax, types);
    }

    @Override
    public Source source() {
        return new SqlServerSource(session, syntax, types, catalog());
    }

    @Override
    public Sink sink() {
        return new SqlServerSink(session, syntax, sqlServerTypes);
    }

    @Override
    public Publisher publisher() {
        return new SqlServerPublisher(session, syntax, sqlServerTypes, catalog());
    }
}
