package io.ladle.database.oracle;

import io.ladle.database.Catalog;
import io.ladle.database.Publisher;
import io.ladle.database.Source;
import io.ladle.database.jdbc.JdbcDatabase;
import io.ladle.database.jdbc.JdbcErrors;

/** An open connection to Oracle. The driver sends each batch of inserts as one array. */
final class OracleDatabase extends JdbcDatabase {
    private final OracleSession oracle;

    OracleDatabase(OracleSession session, JdbcErrors errors, OracleTypes types) {
        super(session, errors, new OracleSyntax(), types);
        this.oracle = session;
    }

    @Override
    public Catalog catalog() {
        return new OracleCatalog(session, syntax, types);
    }

    @Override
    public Source source() {
        return new OracleSource(oracle, syntax, types, catalog());
    }

    @Override
    public Publisher publisher() {
        return new OraclePublisher(session, syntax, types, catalog());
    }
}
