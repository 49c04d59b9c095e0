package io.ladle.database.postgresql;

import io.ladle.database.OpenWriters;
import io.ladle.database.Selection;
import io.ladle.database.jdbc.JdbcSyntax;
import io.ladle.database.jdbc.OpenTransactions;
import io.ladle.database.jdbc.OpenTransactions.Holder;
import io.ladle.database.jdbc.Session;
import io.ladle.row.Column;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Waits for open transactions. Each holds a lock on its virtual id from its start, before it has written or has a real
 * id, and any role may see pg_locks.
 *
 * <p>A key from a sequence can only be held by a transaction that has locked the sequence or the table for writing.
 * Any other key, such as {@code now()}, may have been fixed when a transaction began, so then all of them count.
 */
final class WriterWatch {
    private static final String SEQUENCE = """
            SELECT seqrelid, seqrelid::regclass::text, seqcache
            FROM pg_attribute, pg_sequence
            WHERE attrelid = ?::regclass AND attname = ?::name
              AND seqrelid IN (SELECT refobjid FROM pg_attrdef d JOIN pg_depend ON objid = d.oid
                               WHERE classid = 'pg_attrdef'::regclass AND adrelid = attrelid AND adnum = attnum
                               UNION ALL
                               SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'i'
                                                             AND refobjid = attrelid AND refobjsubid = attnum)""";

    /** Autovacuum has no user. Without pg_read_all_stats, another role's start time reads as NULL. */
    private static final String SESSIONS = """
            SELECT virtualtransaction,
                   'process ' || pid || ' of user ' || usename || coalesce(' (' || nullif(application_name, '') || ')', '')
                       || coalesce(', open since ' || date_trunc('second', xact_start), '')
            FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'virtualxid' AND mode = 'ExclusiveLock' AND pid <> pg_backend_pid()
              AND datname = current_database() AND usesysid IS NOT NULL
              AND (application_name IS DISTINCT FROM '%s' OR backend_xid IS NOT NULL)""".formatted(LocalSettings.READER);

    private static final String PREPARED = """
            SELECT transaction::text,
                   'prepared transaction ' || quote_literal(gid) || ' of user ' || owner
                       || ', since ' || date_trunc('second', prepared)
            FROM pg_prepared_xacts p JOIN pg_locks ON transactionid = transaction AND mode = 'ExclusiveLock'
            WHERE p.database = current_database()""";

    private static final String WRITES = """
             AND virtualtransaction IN (
                WITH RECURSIVE tree AS (SELECT %s::regclass::oid AS member
                                        UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = member)
                SELECT virtualtransaction FROM pg_locks
                WHERE mode = 'RowExclusiveLock' AND (relation = %s OR relation IN (SELECT member FROM tree)))""";

    private final Session session;
    private final JdbcSyntax syntax;
    private final Server server;

    private record Sequence(String oid, String name, long cache, String table) {}

    WriterWatch(Session session, JdbcSyntax syntax, Server server) {
        this.session = session;
        this.syntax = syntax;
        this.server = server;
    }

    OpenWriters await(Selection selection, Column key, Duration patience) throws SQLException {
        if (server.standby()) {
            return new OpenWriters.Invisible("A standby cannot see the transactions that are open on its primary.");
        }
        long deadline = System.nanoTime() + patience.toNanos();
        Optional<Sequence> sequence = sequence(selection, key);
        String narrowed = sequence.map(found -> WRITES.formatted(syntax.string(found.table()), found.oid()))
                .orElse("");
        // The prepared ones come second, since a session that is open now may prepare its transaction and leave.
        for (String query : List.of(SESSIONS + narrowed, PREPARED + narrowed)) {
            OpenWriters open = OpenTransactions.outlast(
                    holders(query), () -> holders(query), Duration.ofNanos(deadline - System.nanoTime()));
            if (open instanceof OpenWriters.StillOpen) {
                return open;
            }
        }
        return sequence.filter(found -> found.cache() > 1)
                .<OpenWriters>map(found -> new OpenWriters.Invisible("Each session keeps " + found.cache()
                        + " values of the sequence " + found.name()
                        + " and may use them at any later time; ALTER SEQUENCE "
                        + found.name() + " CACHE 1 ends that."))
                .orElse(new OpenWriters.Ended());
    }

    private Optional<Sequence> sequence(Selection selection, Column key) throws SQLException {
        if (!(selection.origin() instanceof Selection.FromTable from) || !server.isAtLeast(1000)) {
            return Optional.empty();
        }
        String table = syntax.quote(from.table().name());
        return session
                .list(
                        SEQUENCE,
                        row -> new Sequence(row.getString(1), row.getString(2), row.getLong(3), table),
                        table,
                        key.name())
                .stream()
                .findFirst();
    }

    private List<Holder> holders(String query) throws SQLException {
        // A transaction otherwise goes on seeing the activity that it first saw.
        session.execute("SELECT pg_stat_clear_snapshot()");
        return session.list(query, OpenTransactions::holder);
    }
}
