package io.ladle.transfer.increment;

import io.ladle.database.KeySupply;
import io.ladle.database.Selection;
import io.ladle.database.Table;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.state.Cursor;
import io.ladle.state.Position;
import io.ladle.state.Witnesses;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an integer mark with new rows behind it, since they would be passed over. Deleting the newest rows leaves the
 * mark ahead too, and an update changes delivered rows, and neither does harm. So the rule is that delivered keys
 * belong to other rows, and that something has happened which no update does.
 */
final class RestartCheck {
    /** The greatest key of no rows. */
    private static final long NO_KEY = Long.MIN_VALUE;

    private final Look look;
    private final Position position;
    private final @Nullable Witnesses before;
    private final RowSample sample;
    private final KeySupply supply;
    private final boolean isSameServer;

    /** False for a query or a view, whose rows may come and go as they please. */
    private final boolean isTable;

    private final long greatest;

    /** The greatest key behind the cursor. */
    private final long mark;

    /** The rows that the witnesses' keys have now. */
    private final NavigableMap<Long, Long> present;

    private RestartCheck(Look look, Position position, boolean isSameServer, long greatest)
            throws SQLException, IOException {
        this.look = look;
        this.position = position;
        this.isSameServer = isSameServer;
        this.greatest = greatest;
        Table table = look.extract().table();
        supply = table == null
                ? KeySupply.UNKNOWN
                : look.source().keySupply(table, look.check().column());
        isTable = table != null
                && !(supply.storage().isEmpty()
                        && table.primaryKey().isEmpty()
                        && table.identityColumns().isEmpty());
        mark = look.check()
                .firstInteger(position.cursor())
                .filter(next -> next != NO_KEY)
                .map(next -> next - 1)
                .orElse(NO_KEY);
        before = position.witnesses();
        sample = new RowSample(look);
        present = before == null ? new TreeMap<>() : sample.at(before.rows().keySet());
    }

    /**
     * Empty for other keys, and for a query whose rows differ each time.
     *
     * @param isSameServer false on another server of the same data, which may lag, and names its files otherwise
     */
    static Optional<RestartCheck> of(Look look, Position position, boolean isSameServer)
            throws SQLException, IOException {
        if (!KeyRuns.suit(look.check().column()) || look.isUnsteady()) {
            return Optional.empty();
        }
        Optional<String> key = look.check().greatest(unfiltered(look));
        Optional<Long> greatest = key.isEmpty() ? Optional.of(NO_KEY) : KeyRuns.parse(key.get());
        return greatest.isEmpty()
                ? Optional.empty()
                : Optional.of(new RestartCheck(look, position, isSameServer, greatest.get()));
    }

    /** Throws if the position is ahead. */
    void verify(Increment increment) throws SQLException {
        if (mark == NO_KEY || greatest == NO_KEY) {
            return;
        }
        Cursor cursor = position.cursor();
        String start = "The next rows of " + look.extract().label() + " are to start "
                + (cursor.inclusive() ? "at " : "after ") + cursor.key();
        Optional<String> evidence = evidence(increment);
        if (evidence.isPresent()) {
            throw new FailureException(
                    ErrorCode.MARK_AHEAD,
                    start + ", but " + evidence.get() + ", so new rows would be passed over. " + increment.wayBack());
        }
        if (before == null && isTable && greatest < mark && nextKey() == null) {
            look.run()
                    .note(start + ", and its greatest key is " + greatest
                            + ". If its keys have started over, reload with --full-refresh.");
        }
    }

    /** Whether the next run must know of this one, even if it finds no rows. */
    boolean hasLearned() {
        if (before == null) {
            return showsVacantKeys();
        }
        return !mayLag()
                && (greatest < before.greatestKey()
                        || areOtherRows(before)
                        || !before.columns().equals(sample.columns())
                        || (greatest != NO_KEY && (wasRewritten(before) || wasRestarted(before))));
    }

    /** Those for the position after this run. */
    Witnesses witnesses(Optional<Advance> advance) throws SQLException, IOException {
        NavigableMap<Long, Long> rows = new TreeMap<>();
        if (before != null && before.columns().equals(sample.columns())) {
            rows.putAll(before.rows());
        }
        rows.putAll(present);
        if (advance.isPresent()) {
            rows.putAll(sample.of(advance.get().span()));
        }
        RowSample.thin(rows);
        long top = mayLag() ? Math.max(greatest, mark) : greatest;
        // Only its next rows show what has been done to an empty table.
        return before != null && greatest == NO_KEY
                ? new Witnesses(
                        before.storage(),
                        before.sequenceSettings(),
                        before.sequenceStorage(),
                        top,
                        sample.columns(),
                        rows)
                : new Witnesses(
                        supply.storage(),
                        supply.sequenceSettings(),
                        supply.sequenceStorage(),
                        top,
                        sample.columns(),
                        rows);
    }

    private Optional<String> evidence(Increment increment) throws SQLException {
        Long nextKey = nextKey();
        if (nextKey != null && nextKey <= mark && greatest < mark) {
            return Optional.of("its next key is " + nextKey);
        }
        if (before == null) {
            // Deleting the newest rows seldom takes half of all keys. A nearer start is watched instead.
            boolean isFarAhead =
                    position.hasChosenCursor() && nextKey == null && showsVacantKeys() && greatest < mark / 2;
            return isFarAhead && increment.state() != null
                    ? Optional.of("its greatest key is " + greatest)
                    : Optional.empty();
        }
        if (greatest < mark && wasRestarted(before) && wasRewritten(before)) {
            return Optional.of("it has been truncated or made anew, and its greatest key is " + greatest);
        }
        if (areOtherRows(before) && isMoreThanAnUpdate(before)) {
            return Optional.of("keys that were delivered now belong to other rows");
        }
        if (isTable && before.rows().isEmpty() && before.greatestKey() < mark) {
            Selection vacant = unfiltered(look).where(look.check().between(before.greatestKey() + 1, mark));
            return look.check().least(vacant).map(key -> "it has gained a row with the key " + key);
        }
        return Optional.empty();
    }

    /** Whether some of the witnesses' keys have a row, and none has the one on record. */
    private boolean areOtherRows(Witnesses witnesses) {
        return !present.isEmpty()
                && witnesses.columns().equals(sample.columns())
                && Collections.disjoint(present.entrySet(), witnesses.rows().entrySet());
    }

    private boolean isMoreThanAnUpdate(Witnesses witnesses) {
        long top = witnesses.greatestKey();
        if (wasRewritten(witnesses) || wasRestarted(witnesses) || present.lastKey() > top) {
            return true;
        }
        Long nextKey = nextKey();
        if (mayLag() || (nextKey != null && nextKey > top)) {
            return false;
        }
        // In the same storage, an update of all rows and a delete of the newest is likelier, unless most are gone.
        return greatest < top
                && (supply.storage().isEmpty() || greatest <= witnesses.rows().firstKey() / 2 + top / 2);
    }

    /** Whether the keys just behind the cursor have no rows, so that any row which comes there is a new one. */
    private boolean showsVacantKeys() {
        return isTable && !mayLag() && greatest < mark && (greatest != NO_KEY || !position.hasChosenCursor());
    }

    private boolean wasRewritten(Witnesses witnesses) {
        return isRenamed(witnesses.storage(), supply.storage());
    }

    private boolean wasRestarted(Witnesses witnesses) {
        return witnesses.sequenceSettings().equals(supply.sequenceSettings())
                && isRenamed(witnesses.sequenceStorage(), supply.sequenceStorage());
    }

    private boolean isRenamed(String was, String is) {
        return isSameServer && !was.isEmpty() && !is.isEmpty() && !was.equals(is);
    }

    private boolean mayLag() {
        return !isSameServer || supply.mayLag();
    }

    private @Nullable Long nextKey() {
        return isSameServer ? supply.nextKey() : null;
    }

    private static Selection unfiltered(Look look) {
        Table table = look.extract().table();
        return table == null ? look.rows() : Selection.of(table);
    }
}
