package io.ladle.transfer.exporting.publish;

import io.ladle.database.Database;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.row.FailureException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What an export writes to.
 *
 * @param table for a procedure, its name and parameters
 */
public record Target(Table table, Kind kind) {
    public enum Kind {
        TABLE,
        /** A rollback would not undo changes to it, and the user has accepted that. */
        NON_ATOMIC_TABLE,
        PROCEDURE
    }

    /** Refuses a table that the change would harm, or could leave half done. */
    public static Target table(Database database, String typed, Change change, Policy policy) throws SQLException {
        Table table = database.catalog().table(typed);
        if (change.mode() == Change.Mode.REPLACE) {
            List<TableName> cascades = database.publisher().changes().cascades(table);
            if (!cascades.isEmpty()) {
                throw new FailureException("--replace deletes the rows of " + table.name()
                        + ", and a foreign key would carry that on to " + cascades
                        + ". Use --update-key with --update-mode allowinsert instead.");
            }
        }
        Optional<String> whyNot = database.publisher().transactions().whyNotAtomic(table);
        if (whyNot.isPresent() && policy.atomicity() == Policy.Atomicity.REQUIRED) {
            throw new FailureException("An export into " + table.name() + " cannot be all or nothing, because "
                    + whyNot.get() + ". Pass --allow-non-atomic to accept that a failure may leave some rows behind.");
        }
        return new Target(table, whyNot.isPresent() ? Kind.NON_ATOMIC_TABLE : Kind.TABLE);
    }

    public TableName name() {
        return table.name();
    }
}
