package io.ladle.database.postgresql;

import io.ladle.database.TableName;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Limit;
import io.ladle.database.jdbc.Limits;
import io.ladle.database.jdbc.Session;
import io.ladle.database.postgresql.Container.Syntax;
import io.ladle.database.postgresql.PostgresTypes.Declared;
import io.ladle.row.Column;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Keeps the server from rounding or cutting what no earlier step would object to: the inside of a value that travels as
 * text, and the few columns whose limits Ladle's types do not spell. Other tables are not asked about, and keep their
 * writer as it is.
 */
final class LossGuard {
    private static final Set<String> KEEP_ANY_TEXT = Set.of("uuid", "json", "xml", "inet");

    /** Describes the types that a query lists as (place, type, modifier). */
    private static final String TYPES = """
            SELECT t.oid::int4, modifier, format_type(t.oid, modifier), typcategory, typtype
            FROM (%s) wanted (place, type, modifier) JOIN pg_type t ON t.oid = type
            ORDER BY place""";

    private static final String COLUMN =
            "SELECT 0, atttypid, atttypmod FROM pg_attribute WHERE attrelid = ?::regclass AND attname = ?::name";

    private static final String PARAMETER = """
            SELECT 0, proargtypes[?::int], -1 FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
            WHERE nspname = ?::name AND proname = ?::name""";

    /** An array's modifier is that of its elements. */
    private static final String PARTS = """
            SELECT 0, typbasetype, typtypmod FROM pg_type WHERE oid = %1$s AND typtype = 'd'
            UNION ALL SELECT 0, typelem, %2$s FROM pg_type WHERE oid = %1$s AND typtype = 'b' AND typcategory = 'A'
            UNION ALL SELECT attnum, atttypid, atttypmod FROM pg_type t JOIN pg_attribute ON attrelid = typrelid
                      WHERE t.oid = %1$s AND attnum > 0 AND NOT attisdropped
            UNION ALL SELECT 0, rngsubtype, -1 FROM pg_range WHERE %1$s IN (%3$s)""";

    private final Session session;
    private final JdbcSyntax syntax;
    private final Server server;

    /** @param form the {@code typtype} of {@code pg_type} */
    private record Type(Declared declared, String form) {}

    private interface Lookup {
        List<Type> typeOf(int column) throws SQLException;
    }

    LossGuard(Session session, JdbcSyntax syntax, Server server) {
        this.session = session;
        this.syntax = syntax;
        this.server = server;
    }

    /** It is asked before the writer is made, as a COPY lets no query through. */
    Limits forTable(TableName table, Schema columns) throws SQLException {
        return checks(
                columns,
                index ->
                        types(COLUMN, syntax.quote(table), columns.column(index).name()));
    }

    Limits forRoutine(TableName routine, Schema parameters) throws SQLException {
        return checks(parameters, index -> types(PARAMETER, Integer.toString(index), routine.schema(), routine.name()));
    }

    private Limits checks(Schema columns, Lookup lookup) throws SQLException {
        List<Limit> limits = new ArrayList<>();
        for (int index = 0; index < columns.width(); index++) {
            List<Type> found = hasHiddenLimits(columns.column(index)) ? lookup.typeOf(index) : List.of();
            limits.add(found.isEmpty() ? Limit.NONE : limit(found.get(0)));
        }
        return new Limits(limits);
    }

    static boolean hasHiddenLimits(Column column) {
        String type = column.databaseType();
        if (column.kind() == Kind.TEXT) {
            return (column.jdbcType() == Types.OTHER && !KEEP_ANY_TEXT.contains(type)) || type.equals("name");
        }
        return type.equals("oid") || (type.startsWith("numeric") && type.contains(",-"));
    }

    private Limit limit(Type type) throws SQLException {
        Declared declared = type.declared();
        if (type.form().equals("b") && !declared.category().equals("A")) {
            return new ScalarLimits(server, session.settings()).of(declared);
        }
        List<Limit> parts = new ArrayList<>();
        for (Type part : types(PARTS.formatted(
                Integer.toUnsignedString(declared.oid()) + "::oid",
                declared.modifier(),
                server.isAtLeast(1400) ? "rngtypid, rngmultitypid" : "rngtypid"))) {
            parts.add(limit(part));
        }
        return switch (type.form()) {
            case "d" -> parts.get(0);
            case "b" -> Container.of(Syntax.ARRAY, parts);
            case "c" -> Container.of(Syntax.ROW, parts);
            case "r", "m" -> Container.of(Syntax.RANGE, parts);
            default -> Limit.NONE;
        };
    }

    private List<Type> types(String query, String... parameters) throws SQLException {
        return session.list(
                TYPES.formatted(query),
                row -> new Type(PostgresCatalog.declared(row, 1), row.getString(5)),
                parameters);
    }
}
