package io.ladle.transfer.exporting.load;

import io.ladle.database.Database;
import io.ladle.database.Refusal;
import io.ladle.row.BadValueException;
import io.ladle.row.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;

/**
 * Applies a run of rows under savepoints, halving what is refused until single rows remain. Each row is sent once for
 * every halving at most, however many are bad.
 *
 * @param columns those of the batches that are written
 */
public record Bisection(Database database, Schema columns, Rejects rejects) {
    /** Some rows, numbered from zero. */
    public interface Rows {
        /** Applies the rows from {@code from} up to, but without, {@code to}. */
        void apply(int from, int to) throws IOException, SQLException;

        long ordinal(int row);
    }

    public void run(Rows rows, int count) throws IOException, SQLException {
        if (count > 0) {
            sift(rows, 0, count);
        }
    }

    /** Returns whether the database took all of the rows at once. */
    private boolean sift(Rows rows, int from, int to) throws IOException, SQLException {
        Optional<Refusal> refusal = attempt(rows, from, to);
        if (refusal.isPresent() && to - from == 1) {
            rejects.add(rows.ordinal(from), refusal.get());
        } else if (refusal.isPresent()) {
            halve(rows, from, to);
        }
        return refusal.isEmpty();
    }

    /** If the first half passes, the second is known to fail, and need not be tried whole. */
    private void halve(Rows rows, int from, int to) throws IOException, SQLException {
        int middle = (from + to) >>> 1;
        if (sift(rows, from, middle) && to - middle > 1) {
            halve(rows, middle, to);
        } else {
            sift(rows, middle, to);
        }
    }

    private Optional<Refusal> attempt(Rows rows, int from, int to) throws IOException, SQLException {
        Savepoint before = database.connection().setSavepoint();
        Optional<Refusal> refusal = Optional.empty();
        try {
            rows.apply(from, to);
        } catch (BadValueException e) {
            refusal = Optional.of(
                    new Refusal(Refusal.Cause.OTHER, columns.column(e.column()).name(), e.getMessage()));
        } catch (IOException | SQLException e) {
            refusal = Granularity.refusal(database, e);
            if (refusal.isEmpty()) {
                throw e;
            }
        }
        if (refusal.isPresent()) {
            database.connection().rollback(before);
        }
        database.publisher().transactions().release(before);
        return refusal;
    }
}
