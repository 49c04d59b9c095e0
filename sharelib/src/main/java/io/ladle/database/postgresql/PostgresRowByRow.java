package io.ladle.database.postgresql;

import io.ladle.database.Match;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.Tally;
import io.ladle.database.jdbc.JdbcRowByRow;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Session;
import io.ladle.row.Column;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Calls functions and procedures alike. Every parameter is bound without a type, for the server to parse. */
final class PostgresRowByRow extends JdbcRowByRow {
    private static final String PROCEDURE = "procedure";

    /** One row for each parameter that takes a value, with a domain as its base type. */
    private static final String PARAMETERS = """
            SELECT p.oid::int8, nspname, proname, %s,
                   coalesce(proargnames[CASE WHEN proargmodes IS NULL THEN place + 1 ELSE (
                       SELECT n FROM generate_subscripts(proargmodes, 1) n WHERE proargmodes[n] IN ('i', 'b', 'v')
                       ORDER BY n OFFSET place LIMIT 1) END], ''),
                   base.oid::int4, t.typtypmod, format_type(t.oid, NULL), base.typcategory
            FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace, generate_series(0, pronargs - 1) place,
                 pg_type t JOIN pg_type base ON base.oid = CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.oid END
            WHERE t.oid = proargtypes[place] AND nspname <> 'pg_catalog'
              AND CASE WHEN ? = '' THEN pg_function_is_visible(p.oid) ELSE lower(nspname) = lower(?) END
            ORDER BY p.oid, place""";

    private final Server server;
    private final PostgresTypes postgresTypes;

    private record Parameter(long routine, TableName name, String kind, Column column) {}

    PostgresRowByRow(Session session, JdbcSyntax syntax, Server server) {
        super(session, syntax, new PostgresTypes(server));
        this.server = server;
        this.postgresTypes = new PostgresTypes(server);
    }

    @Override
    protected List<Table> procedures(String schema) throws SQLException {
        String query = PARAMETERS.formatted(server.isAtLeast(1100) ? "prokind = 'p'" : "false");
        return session.list(query, this::parameter, schema, schema).stream()
                .collect(Collectors.groupingBy(Parameter::routine))
                .values()
                .stream()
                .map(all -> asTable(
                        all.get(0).name(),
                        all.stream().map(Parameter::column).toList(),
                        all.get(0).kind()))
                .toList();
    }

    private Parameter parameter(ResultSet row) throws SQLException {
        return new Parameter(
                row.getLong(1),
                new TableName(row.getString(2), row.getString(3)),
                row.getBoolean(4) ? PROCEDURE : "function",
                postgresTypes.column(
                        row.getString(5),
                        new PostgresTypes.Declared(row.getInt(6), row.getInt(7), row.getString(8), row.getString(9))));
    }

    @Override
    protected String invocation(Table procedure) {
        return (procedure.comment().equals(PROCEDURE) ? "CALL " : "SELECT ") + syntax.quote(procedure.name()) + "("
                + markers(procedure.schema()) + ")";
    }

    @Override
    public RowWriter call(Table procedure) throws SQLException {
        session.execute(new LocalSettings(server, session.settings(), syntax).forLoading());
        return new LossGuard(session, syntax, server)
                .forRoutine(procedure.name(), procedure.schema())
                .guard(super.call(procedure));
    }

    @Override
    public RowWriter merge(Table target, Schema columns, Match match, Consumer<Tally> tallies) throws SQLException {
        session.execute(new LocalSettings(server, session.settings(), syntax).forLoading());
        return new LossGuard(session, syntax, server)
                .forTable(target.name(), columns)
                .guard(super.merge(target, columns, match, tallies));
    }

    @Override
    protected String overriding() {
        return server.isAtLeast(1000) ? " OVERRIDING SYSTEM VALUE" : "";
    }

    @Override
    protected int nullType(Column column) {
        return Types.OTHER;
    }
}
