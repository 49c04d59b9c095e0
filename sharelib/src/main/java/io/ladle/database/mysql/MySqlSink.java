package io.ladle.database.mysql;

import io.ladle.database.Sink;
import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Limit;
import io.ladle.row.Column;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;

/** Loads with LOAD DATA, or with long INSERTs where the server forbids that. */
record MySqlSink(MySqlSession session, JdbcSyntax syntax) implements Sink {
    @Override
    public RowWriter load(Table table, Schema columns) {
        return new MySqlLimits(session.settings()).of(columns).guard(new LoadWriter(session, syntax, table, columns));
    }

    @Override
    public boolean takesUnchanged(Column staged, Column target) {
        Limit limit = new MySqlLimits(session.settings()).of(target);
        if (limit.equals(Limit.NO_NULL)) {
            return !staged.nullable();
        }
        return limit.equals(Limit.NONE) || staged.databaseType().equals(target.databaseType());
    }
}
