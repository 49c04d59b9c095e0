package io.ladle.database.mysql;

import io.ladle.database.OpenWriters;
import io.ladle.database.jdbc.OpenTransactions;
import io.ladle.database.jdbc.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * Waits for the transactions that have changed a row, or are running a statement that may. One that has only read holds
 * no key, since NOW() is the start of a statement here, not of its transaction.
 */
final class InnoDbWriters {
    /** InnoDB renews its list only when nobody has read it for a tenth of a second. */
    private static final long RENEWAL_MILLIS = 110;

    private static final int MOST_READINGS = 20;

    private static final String TRANSACTIONS = """
            SELECT /* %1$s */ CONCAT(trx_mysql_thread_id, ' ', trx_started),
                   CONCAT('connection ', trx_mysql_thread_id, COALESCE(CONCAT(' of user ', p.user), ''), ', open since ', trx_started),
                   trx_mysql_thread_id = CONNECTION_ID() AND LOCATE('%1$s', trx_query) > 0,
                   trx_mysql_thread_id <> CONNECTION_ID() AND (trx_rows_modified > 0 OR trx_lock_structs > 0
                       OR COALESCE(UPPER(LTRIM(CONVERT(LEFT(trx_query, 20) USING ascii))), 'SELECT') NOT LIKE 'SELECT%%')
            FROM information_schema.innodb_trx LEFT JOIN information_schema.processlist p ON p.id = trx_mysql_thread_id""";

    private final Session session;

    private record Listed(OpenTransactions.Holder holder, boolean isThisReading, boolean writes) {}

    InnoDbWriters(Session session) {
        this.session = session;
    }

    OpenWriters await(Duration patience) throws SQLException {
        if (session.list("SELECT @@read_only + 0", row -> row.getBoolean(1)).get(0)) {
            return new OpenWriters.Invisible("a replica cannot see the transactions that are open on its primary");
        }
        try {
            session.connection().rollback();
            session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            session.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
            for (int reading = 0; reading < MOST_READINGS; reading++) {
                // The list is up to date if it shows the very statement that reads it.
                List<Listed> open = list();
                if (open.stream().anyMatch(Listed::isThisReading)) {
                    return OpenTransactions.outlast(
                            open.stream()
                                    .filter(Listed::writes)
                                    .map(Listed::holder)
                                    .toList(),
                            this::present,
                            patience);
                }
                OpenTransactions.sleep(RENEWAL_MILLIS + new Random().nextLong(RENEWAL_MILLIS));
            }
            return new OpenWriters.Invisible(
                    "another session reads information_schema.innodb_trx so often that the server never renews it");
        } catch (SQLException e) {
            if (e.getErrorCode() != MySqlErrors.NEEDS_PRIVILEGE) {
                throw e;
            }
            return new OpenWriters.Invisible(
                    "this user cannot see open transactions; GRANT PROCESS ON *.* would let it");
        } finally {
            session.connection().rollback();
        }
    }

    private List<OpenTransactions.Holder> present() throws SQLException {
        OpenTransactions.sleep(RENEWAL_MILLIS);
        return list().stream().map(Listed::holder).toList();
    }

    private List<Listed> list() throws SQLException {
        return session.list(
                TRANSACTIONS.formatted(Long.toHexString(new Random().nextLong())),
                row -> new Listed(OpenTransactions.holder(row), row.getBoolean(3), row.getBoolean(4)));
    }
}
