package io.ladle.transfer.exporting.publish;

import io.ladle.database.Changes;
import io.ladle.database.Database;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.transfer.exporting.load.Granularity;
import io.ladle.transfer.exporting.load.RejectFiles;
import io.ladle.transfer.exporting.load.Rejects;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Takes a target's old rows away, and no other table's with them. */
public record Replacement(Order order, Database database) {
    /** Refuses to put nothing in the place of the target's rows because the input was all bad. */
    public static void requireRows(Order order, long rows, Rejects rejects) throws IOException {
        if (order.change().mode() == Change.Mode.REPLACE && rows == 0 && rejects.count() > 0) {
            RejectFiles.remark(rejects, order.run());
            throw new FailureException(
                    ErrorCode.TOO_MANY_REJECTS,
                    "Every row was rejected, and --replace would empty the target. It is unchanged.");
        }
    }

    /** Whether the rows that come back must stay where they are, lest their children be deleted. */
    boolean mustKeepRows() throws SQLException {
        return order.change().mode() == Change.Mode.REPLACE
                && order.target().kind() == Target.Kind.POSSIBLE_PARENT
                && !changes().isEmpty(target());
    }

    void deleteAll() throws SQLException {
        if (mustKeepRows()) {
            throw cannotKeepRows("this export has no staging table to compare it with");
        }
        changes().excludeWriters(target());
        if (emptied()) {
            return;
        }
        // Where writers cannot be kept out, the first DELETE waits for them, and misses what they insert meanwhile.
        if (!emptied()) {
            throw new FailureException(
                    ErrorCode.REPLACE_INCOMPLETE,
                    "--replace could not delete every row of " + target().name()
                            + ". A trigger, a rule or a policy may be keeping some. "
                            + order.target().afterFailure());
        }
    }

    private boolean emptied() throws SQLException {
        changes().deleteAll(target());
        return changes().isEmpty(target());
    }

    /** Deletes the rows whose key is not staged, and upserts the others. */
    Publication.Applied byKey(StagedRows rows, long staged, Granularity granularity, Rejects rejects)
            throws IOException, SQLException {
        if (order.change().hasSql()) {
            throw cannotKeepRows("Ladle cannot tell which keys --migrate-sql gives");
        }
        Change upsert = new Change(Change.Mode.UPSERT, key(rows.columns()), Change.OnDuplicateKey.ERROR, "");
        changes().excludeOtherExports(target());
        if (!changes().keepOnly(target(), rows, upsert.match(target(), rows.columns()))) {
            throw cannotKeepRows("deleting the other rows takes some of those along");
        }
        Order upserting = new Order(
                order.run(),
                order.connector(),
                order.target(),
                upsert,
                order.policy(),
                order.input(),
                order.fingerprint());
        long rejectedBefore = rejects.count();
        Publication.Applied applied = new Migration(upserting, database, rows).apply(staged, granularity, rejects);
        if (rejects.count() > rejectedBefore) {
            RejectFiles.remark(rejects, order.run());
            throw cannotKeepRows("the database refused rows that would then keep their old values");
        }
        return applied;
    }

    private List<String> key(Schema loaded) {
        List<String> primary = target().primaryKey();
        if (!primary.isEmpty() && loaded.names().containsAll(primary)) {
            return primary;
        }
        return loaded.names().stream()
                .filter(target().uniqueColumns()::contains)
                .findFirst()
                .map(List::of)
                .orElseThrow(() -> cannotKeepRows("the input fills no key of it"));
    }

    private FailureException cannotKeepRows(String reason) {
        return new FailureException(
                ErrorCode.REPLACE_CASCADES,
                "A foreign key that this role cannot see may carry a delete from " + target().name()
                        + " on to another table. So --replace has to keep the rows whose key comes back, but " + reason
                        + ". The target is unchanged. " + changes().howToShowForeignKeys()
                        + " Or drop --replace, and use --update-key with --update-mode allowinsert, or your own DELETE in --migrate-sql.");
    }

    private Changes changes() {
        return database.publisher().changes();
    }

    private Table target() {
        return order.target().table();
    }
}
