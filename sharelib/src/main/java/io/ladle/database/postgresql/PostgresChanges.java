package io.ladle.database.postgresql;

import io.ladle.database.Match;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.database.jdbc.JdbcChanges;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.Session;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.List;

/** An upsert is one UPDATE and one INSERT, on every release. */
final class PostgresChanges extends JdbcChanges {
    private final Server server;

    PostgresChanges(Session session, JdbcSyntax syntax, Server server) {
        super(session, syntax);
        this.server = server;
    }

    /** The driver starts a session in the JVM's zone, in which the user's statement would then convert times. */
    @Override
    public long run(String text, StagedRows rows) throws SQLException {
        session.execute(new LocalSettings(server, session.settings(), syntax).forLoading());
        return super.run(text, rows);
    }

    @Override
    protected long insertWhere(Table target, StagedRows rows, String where) throws SQLException {
        session.execute(new LocalSettings(server, session.settings(), syntax).forLoading());
        return super.insertWhere(target, rows, where);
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
