package io.ladle.database.jdbc;

import io.ladle.database.Catalog;
import io.ladle.row.Column;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Optional;

/**
 * Reads a database of which nothing is known. Where it refuses standard SQL that not every product has, a plainer way
 * follows, in which any other cause of the error shows again. There is no snapshot for the rollback between to end.
 */
final class GenericSource extends JdbcSource {
    GenericSource(Session session, JdbcSyntax syntax, JdbcTypes types, Catalog catalog) {
        super(session, syntax, types, catalog);
    }

    @Override
    protected Optional<String> valueAfter(String sorted, Column column, long skipped) throws SQLException {
        return either(() -> super.valueAfter(sorted, column, skipped), () -> stepTo(sorted, column, skipped));
    }

    @Override
    public Instant now() throws SQLException {
        return either(super::now, () -> instantFrom("SELECT CURRENT_TIMESTAMP"));
    }

    private Optional<String> stepTo(String sorted, Column column, long skipped) throws SQLException {
        Schema schema = Schema.of(column);
        try (Statement statement = session.statement()) {
            statement.setFetchSize(fetchSize(schema));
            statement.setMaxRows(skipped < Integer.MAX_VALUE ? (int) skipped + 1 : 0);
            ResultSet result = statement.executeQuery(sorted);
            for (long row = 0; row <= skipped; row++) {
                if (!result.next()) {
                    return Optional.empty();
                }
            }
            RowBatch batch = new RowBatch(schema);
            types.mapping(column).reader().read(result, batch, 0);
            batch.endRow();
            return Optional.of(Values.text(batch, 0, 0));
        }
    }

    private <T> T either(Session.Work<T> standard, Session.Work<T> plainer) throws SQLException {
        try {
            return standard.run();
        } catch (SQLException refusal) {
            try {
                session.connection().rollback();
                return plainer.run();
            } catch (SQLException again) {
                refusal.addSuppressed(again);
                throw refusal;
            }
        }
    }
}
