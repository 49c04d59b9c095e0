package io.ladle.database.postgresql;

import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Session;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.List;

/** Keeps the sequences that number a target's rows ahead of the values that were loaded. */
record Sequences(Session session, JdbcSyntax syntax, Server server) {
    /** A column of a view or a partition is numbered by the column of that name behind it. */
    private static final String NUMBERED = """
            WITH RECURSIVE behind (relation) AS (
              SELECT ?::regclass::oid
              UNION
              SELECT other FROM behind, LATERAL (
                SELECT inhparent FROM pg_inherits WHERE inhrelid = relation
                UNION ALL
                SELECT refobjid FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
                WHERE ev_class = relation AND ev_type = '1'
                  AND classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass) others (other))
            SELECT DISTINCT attname, quote_ident(nspname) || '.' || quote_ident(relname),
                   has_table_privilege(s.oid, 'SELECT') AND has_table_privilege(s.oid, 'UPDATE')
            FROM behind JOIN pg_attribute ON attrelid = relation, LATERAL (
                SELECT objid FROM pg_depend
                WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass
                  AND refobjid = attrelid AND refobjsubid = attnum
                UNION ALL
                SELECT refobjid FROM pg_attrdef a JOIN pg_depend ON objid = a.oid
                WHERE adrelid = attrelid AND adnum = attnum AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%::regclass)'
                  AND classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass) used (id)
              JOIN pg_class s ON s.oid = id JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind = 'S'""";

    /** A transaction holds a lock on each sequence that it has drawn from. */
    private static final String DRAWN_FROM = """
            SELECT 1 FROM pg_locks JOIN pg_class c ON c.oid = relation JOIN pg_namespace n ON n.oid = relnamespace
            WHERE pid = pg_backend_pid() AND quote_ident(nspname) || '.' || quote_ident(relname) = ?""";

    private record Numbered(String column, String sequence, boolean movable) {}

    void advance(Table target, Schema loaded, long inserted) throws SQLException {
        for (Numbered numbered : session.list(
                NUMBERED,
                row -> new Numbered(row.getString(1), row.getString(2), row.getBoolean(3)),
                syntax.quote(target.name()))) {
            if (!loaded.names().contains(numbered.column())
                    || loaded.column(numbered.column()).kind() == Kind.TEXT) {
                continue;
            }
            if (numbered.movable()) {
                move(target, numbered);
            } else if (inserted > 0 && !isKnownToBeAhead(target, numbered)) {
                throw new FailureException(
                        ErrorCode.SEQUENCE_BEHIND,
                        "The input fills " + numbered.column()
                                + ", and this role cannot move its sequence past those values, so later rows of "
                                + target.name()
                                + " could repeat them. The target is unchanged. GRANT SELECT, UPDATE ON SEQUENCE "
                                + numbered.sequence() + " to the role, or leave the column out with --columns.");
            }
        }
    }

    /** A sequence only moves forward here. One that counts down is left alone, and so are values beyond its end. */
    private void move(Table target, Numbered numbered) throws SQLException {
        String name = syntax.string(numbered.sequence());
        String end = server.isAtLeast(1000)
                ? "SELECT seqmax FROM pg_sequence WHERE seqincrement > 0 AND seqrelid = " + name + "::regclass"
                : "SELECT max_value FROM " + numbered.sequence() + " WHERE increment_by > 0";
        session.execute("""
                SELECT setval(%1$s, top) FROM (SELECT max(%2$s)::bigint AS top FROM %3$s WHERE %2$s <= (%4$s)) loaded, %5$s
                WHERE top > last_value OR top = last_value AND NOT is_called""".formatted(
                        name, syntax.quote(numbered.column()), syntax.quote(target.name()), end, numbered.sequence()));
    }

    /** The user's SQL or a trigger may have left the column to the sequence, which for an identity takes no grant. */
    private boolean isKnownToBeAhead(Table target, Numbered numbered) throws SQLException {
        if (!session.strings(DRAWN_FROM, numbered.sequence()).isEmpty()) {
            return true;
        }
        String query = "SELECT 1 WHERE pg_sequence_last_value(%s) >= (SELECT max(%s) FROM %s)"
                .formatted(
                        syntax.string(numbered.sequence()),
                        syntax.quote(numbered.column()),
                        syntax.quote(target.name()));
        return !session.attempt(() -> session.strings(query)).orElse(List.of()).isEmpty();
    }
}
