package io.ladle.database.postgresql;

import io.ladle.database.Cascades;
import io.ladle.database.Match;
import io.ladle.database.SqlCounts;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.database.Tally;
import io.ladle.database.jdbc.JdbcChanges;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Session;
import io.ladle.database.jdbc.StagedSql;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.List;

/** An upsert is one UPDATE and one INSERT, on every release. */
final class PostgresChanges extends JdbcChanges {
    /**
     * The rows of a table lie in it and its descendants, and those of a view in what it reads. A foreign key among
     * tables that are emptied whole harms no row; one behind a view may reach rows that the view does not show.
     */
    private static final String CASCADES = """
        WITH RECURSIVE reached (relation, whole) AS (
          SELECT ?::regclass::oid, true
          UNION
          SELECT part, whole AND inherited FROM reached, LATERAL (
            SELECT inhrelid, true FROM pg_inherits WHERE inhparent = relation
            UNION ALL
            SELECT refobjid, false FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
            WHERE ev_class = relation AND ev_type IN ('1', '4') AND refobjid <> relation
              AND classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass) parts (part, inherited))
        SELECT DISTINCT nspname, relname
        FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
        WHERE contype = 'f' AND confdeltype IN ('c', 'n', 'd') AND confrelid IN (SELECT relation FROM reached)
          AND conrelid NOT IN (SELECT relation FROM reached WHERE whole)
        ORDER BY 1, 2""";

    private static final String SEQUENCE_OUT_OF_REACH = """
        SELECT name FROM pg_get_serial_sequence(?, ?) name
        WHERE NOT (has_sequence_privilege(name, 'SELECT') AND has_sequence_privilege(name, 'UPDATE'))""";

    private final Server server;

    PostgresChanges(Session session, JdbcSyntax syntax, Server server) {
        super(session, syntax);
        this.server = server;
    }

    @Override
    public SqlCounts run(String text, StagedRows rows) throws SQLException {
        useLoadingSettings();
        return super.run(text, rows);
    }

    @Override
    protected long insertWhere(Table target, StagedRows rows, String where) throws SQLException {
        useLoadingSettings();
        return super.insertWhere(target, rows, where);
    }

    @Override
    public Tally merge(Table target, StagedRows rows, long count, Match match) throws SQLException {
        useLoadingSettings();
        return super.merge(target, rows, count, match);
    }

    @Override
    public long deleteAll(Table table) throws SQLException {
        useLoadingSettings();
        return super.deleteAll(table);
    }

    /** The driver starts a session in the JVM's zone, in which triggers and the user's SQL would then convert times. */
    private void useLoadingSettings() throws SQLException {
        session.execute(new LocalSettings(server, session.settings(), syntax).forLoading());
    }

    @Override
    public Cascades cascades(Table target) throws SQLException {
        return Cascades.to(session.list(
                CASCADES, row -> new TableName(row.getString(1), row.getString(2)), syntax.quote(target.name())));
    }

    /** Readers do not wait. A foreign table takes no lock, nor does a view whose owner may only read a table in it. */
    @Override
    public void excludeWriters(Table target) throws SQLException {
        session.attempt(() -> StagedSql.change(
                session, "LOCK TABLE " + syntax.quote(target.name()) + " IN SHARE ROW EXCLUSIVE MODE"));
    }

    /** Without it, two replaces at once would each miss the other's rows, and leave both sets. */
    @Override
    public void excludeOtherExports(Table target) throws SQLException {
        session.strings("SELECT pg_advisory_xact_lock(" + AdvisoryLocks.NUMBER + ")", syntax.quote(target.name()));
    }

    @Override
    protected String update(Table target, StagedRows rows, Match match, List<String> assigned) {
        return "UPDATE %s t SET %s FROM %s s WHERE %s"
                .formatted(
                        syntax.quote(target.name()),
                        sql.each(assigned, "# = s.#", ", "),
                        sql.relation(rows),
                        sql.sameKey(match));
    }

    /** An UPDATE counts a row once, however many join it, and the unique index refuses a second new row. */
    @Override
    public boolean mergeShowsRepeatedKeys(Table target, StagedRows rows, Match match) {
        return !server.isGreenplum()
                && match.isUniqueIn(target)
                && !match.assigned(target, rows.columns()).isEmpty();
    }

    @Override
    protected String transactionEnders() {
        return "COMMIT|END|ROLLBACK|ABORT";
    }

    @Override
    protected String overriding() {
        return server.isAtLeast(1000) ? "OVERRIDING SYSTEM VALUE" : "";
    }

    @Override
    public void checkIdentities(Table target, Schema loaded) throws SQLException {
        String table = syntax.quote(target.name());
        for (String column : identities(target, loaded)) {
            if (target.uniqueColumns().contains(column)) {
                continue;
            }
            for (String sequence : session.strings(SEQUENCE_OUT_OF_REACH, table, column)) {
                if (!isKnownToBeAhead(sequence, "SELECT max(" + syntax.quote(column) + ") FROM " + table)) {
                    throw new FailureException(
                            ErrorCode.SEQUENCE_BEHIND,
                            "The input fills " + column
                                    + ", and this role cannot move its sequence past those values, so later rows of "
                                    + target.name()
                                    + " could repeat them. The target is unchanged. GRANT SELECT, UPDATE ON SEQUENCE "
                                    + sequence + " to the role, or leave the column out with --columns.");
                }
            }
        }
    }

    private boolean isKnownToBeAhead(String sequence, String greatest) throws SQLException {
        String query = "SELECT 1 WHERE pg_sequence_last_value(" + syntax.string(sequence) + ") >= (" + greatest + ")";
        return !session.attempt(() -> session.strings(query)).orElse(List.of()).isEmpty();
    }

    /** A sequence only moves forward here. One that counts down has a next value far below, and is left alone. */
    @Override
    public void advanceIdentities(Table target, Schema loaded) throws SQLException {
        String table = syntax.quote(target.name());
        for (String column : identities(target, loaded)) {
            List<String> sequences = session.strings(
                    "SELECT name FROM pg_get_serial_sequence(?, ?) name WHERE name IS NOT NULL", table, column);
            for (String sequence : sequences) {
                String ascending = server.isAtLeast(1000)
                        ? "(SELECT seqincrement FROM pg_sequence WHERE seqrelid = %s::regclass) > 0"
                                .formatted(syntax.string(sequence))
                        : "increment_by > 0";
                session.execute(
                        """
                        SELECT setval(%s, top) FROM (SELECT max(%s)::bigint AS top FROM %s) loaded, %s
                        WHERE (top > last_value OR top = last_value AND NOT is_called) AND %s
                        """.formatted(syntax.string(sequence), syntax.quote(column), table, sequence, ascending));
            }
        }
    }
}
