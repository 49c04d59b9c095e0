package io.ladle.database.sqlserver;

import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Session;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.io.IOException;
import java.sql.SQLException;

/** Lets INSERT set a table's identity column, if that is among those loaded. A connection can allow one table at a time. */
record IdentityInsert(Session session, JdbcSyntax syntax, Table table, Schema columns) {
    <T> T during(Session.Work<T> work) throws SQLException {
        set("ON");
        try {
            return work.run();
        } finally {
            set("OFF");
        }
    }

    /** Lasts until the writer is closed. */
    RowWriter around(RowWriter writer) throws SQLException {
        set("ON");
        return new RowWriter() {
            @Override
            public void write(RowBatch batch) throws IOException {
                writer.write(batch);
            }

            @Override
            public long finish() throws IOException {
                return writer.finish();
            }

            @Override
            public void close() throws IOException {
                try (writer) {
                    set("OFF");
                } catch (SQLException e) {
                    throw new IOException(e);
                }
            }
        };
    }

    /** In a prepared statement the setting would end with that statement. */
    private void set(String state) throws SQLException {
        if (columns.names().stream().anyMatch(table.identityColumns()::contains)
                && !session.connection().isClosed()) {
            session.execute("SET IDENTITY_INSERT " + syntax.quote(table.name()) + " " + state);
        }
    }
}
