package io.ladle.database.jdbc;

import io.ladle.database.Table;
import io.ladle.row.Schema;

/** Keeps the values that are given for an identity column, as every other route into the table does. */
final class H2Sink extends JdbcSink {
    H2Sink(Session session, JdbcSyntax syntax, JdbcTypes types) {
        super(session, syntax, types);
    }

    @Override
    protected String insertInto(Table table, Schema columns) {
        return super.insertInto(table, columns) + " OVERRIDING SYSTEM VALUE";
    }
}
