package io.ladle.database.postgresql;

import io.ladle.database.Catalog;
import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSink;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.JdbcTypes;
import io.ladle.row.Column;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.sql.Types;
import java.util.stream.IntStream;

/** Loads with binary COPY where every type allows it, else with text COPY, and with INSERT where COPY will not do. */
final class PostgresSink extends JdbcSink {
    /** COPY refuses views and row-level security, and passes rules by. */
    private static final String NEEDS_INSERT = """
            SELECT relkind = 'v' OR EXISTS (SELECT 1 FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '3') OR %s
            FROM pg_class c WHERE c.oid = ?::regclass""";

    private final PostgresSession postgres;
    private final Catalog catalog;
    private final Server server;

    PostgresSink(PostgresSession session, JdbcSyntax syntax, JdbcTypes types, Catalog catalog, Server server) {
        super(session, syntax, types);
        this.postgres = session;
        this.catalog = catalog;
        this.server = server;
    }

    @Override
    public RowWriter load(Table table, Schema columns) throws SQLException {
        session.execute(new LocalSettings(server, session.settings(), syntax).forLoading());
        // Bytes of the wrong type but the right width would load as garbage, so the types are those of this moment.
        Schema actual = catalog.find(table.name())
                .orElseThrow(
                        () -> new FailureException(ErrorCode.NO_SUCH_TABLE, "The table " + table.name() + " is gone."))
                .schema()
                .select(columns.names());
        return new LossGuard(session, syntax, server)
                .forTable(table.name(), actual)
                .guard(open(table, columns, actual));
    }

    private RowWriter open(Table table, Schema columns, Schema actual) throws SQLException {
        String name = syntax.quote(table.name());
        String needsInsert = NEEDS_INSERT.formatted(server.isAtLeast(905) ? "row_security_active(c.oid)" : "false");
        if (session.list(needsInsert, row -> row.getBoolean(1), name).get(0)) {
            return super.load(
                    table,
                    new Schema(columns.columns().stream()
                            .map(PostgresSink::untyped)
                            .toList()));
        }
        boolean binary = IntStream.range(0, columns.width())
                .allMatch(index -> BinaryEncoder.takes(actual.column(index))
                        && actual.column(index)
                                .type()
                                .equals(columns.column(index).type()));
        return new CopyWriter(
                postgres,
                name + " (" + syntax.quote(columns.names()) + ")",
                binary ? new BinaryEncoder(actual) : new TextEncoder(columns, server));
    }

    /** COPY keeps the values given for an identity column, so INSERT must too. */
    @Override
    protected String insertInto(Table table, Schema columns) {
        return super.insertInto(table, columns) + (server.isAtLeast(1000) ? " OVERRIDING SYSTEM VALUE" : "");
    }

    /** A NULL that is bound with no type suits any column, an enum too. */
    private static Column untyped(Column column) {
        return new Column(column.name(), column.type(), column.nullable(), column.databaseType(), Types.OTHER, "");
    }

    @Override
    public boolean takesUnchanged(Column staged, Column target) {
        return !LossGuard.hasHiddenLimits(target) || staged.databaseType().equals(target.databaseType());
    }
}
