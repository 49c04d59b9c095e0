package io.ladle.transfer.exporting.publish;

import io.ladle.database.Cascades;
import io.ladle.database.Database;
import io.ladle.database.Table;
import io.ladle.database.TableName;
import io.ladle.row.ErrorCode;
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
        /** It is to be replaced, and a foreign key that this role cannot see may cascade from it. */
        POSSIBLE_PARENT,
        PROCEDURE
    }

    /** Refuses a table that the change would harm, or could leave half done. */
    public static Target table(Database database, String typed, Change change, Policy policy) throws SQLException {
        Table table = database.catalog().table(typed);
        Cascades cascades = change.mode() == Change.Mode.REPLACE
                ? database.publisher().changes().cascades(table)
                : Cascades.to(List.of());
        if (!cascades.children().isEmpty() || cascades.hidden() == Cascades.Hidden.CERTAINLY) {
            throw new FailureException(
                    ErrorCode.REPLACE_CASCADES,
                    "--replace deletes the rows of " + table.name()
                            + ", and a foreign key would carry that on to "
                            + (cascades.children().isEmpty()
                                    ? "a table that this role cannot see"
                                    : cascades.children())
                            + ". Use --update-key with --update-mode allowinsert instead.");
        }
        Optional<String> whyNot = database.publisher().transactions().whyNotAtomic(table);
        if (whyNot.isPresent() && policy.atomicity() == Policy.Atomicity.REQUIRED) {
            throw new FailureException("An export into " + table.name() + " cannot be all or nothing, because "
                    + whyNot.get() + ". Pass --allow-non-atomic to accept that a failure may leave some rows behind.");
        }
        if (whyNot.isPresent()) {
            return new Target(table, Kind.NON_ATOMIC_TABLE);
        }
        return new Target(table, cascades.hidden() == Cascades.Hidden.POSSIBLY ? Kind.POSSIBLE_PARENT : Kind.TABLE);
    }

    /** A sentence on what a failure leaves, once the changes have begun. */
    String afterFailure() {
        return kind == Kind.NON_ATOMIC_TABLE
                ? "The target cannot roll back, so it has changed."
                : "The target is unchanged.";
    }

    public TableName name() {
        return table.name();
    }
}
