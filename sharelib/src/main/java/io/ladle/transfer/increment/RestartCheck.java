package io.ladle.transfer.increment;

import io.ladle.database.KeySupply;
import io.ladle.database.Selection;
import io.ladle.database.Table;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.state.Cursor;
import io.ladle.state.Position;
import io.ladle.state.Witnesses;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an integer mark that is ahead of its table, since new rows would be passed over. Deleting the newest rows
 * leaves the mark ahead too, and does no harm. So it takes evidence that the keys have started over.
 */
record RestartCheck(Look look, Table table, KeySupply supply, long greatest) {
    private static final int WITNESSES = 16;

    /** Empty for other keys and for an empty table. So too for a query or a view, whose rows may come and go as they please. */
    static Optional<RestartCheck> of(Look look) throws SQLException {
        Table table = look.extract().table();
        if (table == null || !KeyRuns.suit(look.check().column())) {
            return Optional.empty();
        }
        KeySupply supply = look.source().keySupply(table, look.check().column());
        if (supply.equals(KeySupply.UNKNOWN)
                && table.primaryKey().isEmpty()
                && table.identityColumns().isEmpty()) {
            return Optional.empty();
        }
        return look.check()
                .greatest(Selection.of(table))
                .flatMap(KeyRuns::parse)
                .map(greatest -> new RestartCheck(look, table, supply, greatest));
    }

    /**
     * Throws if the position is ahead.
     *
     * @param isSameServer false on another server of the same data, which may lag, and names its files otherwise
     */
    void verify(Position position, Increment increment, boolean isSameServer) throws SQLException, IOException {
        Cursor cursor = position.cursor();
        Optional<Long> next = look.check().firstInteger(cursor);
        if (cursor.key() == null || next.isEmpty()) {
            return;
        }
        Witnesses witnesses = position.witnesses();
        long reached = witnesses == null ? next.get() - 1 : witnesses.greatestKey();
        Long counter = isSameServer ? supply.nextKey() : null;
        Optional<String> evidence = Optional.empty();
        String start = "The next rows of " + table.name() + " are to start " + (cursor.inclusive() ? "at " : "after ")
                + cursor.key();
        if (counter != null) {
            evidence = counter <= reached && greatest < reached ? Optional.of("its next key is " + counter) : evidence;
        } else if (witnesses != null) {
            evidence = evidence(witnesses, isSameServer);
        } else if (greatest < reached && increment.state() != null && position.hasChosenCursor()) {
            evidence = Optional.of("its greatest key is " + greatest);
        } else if (greatest < reached) {
            look.run()
                    .note(start + ", and its greatest key is " + greatest
                            + ". If its keys have started over, reload with --full-refresh.");
        }
        if (evidence.isPresent()) {
            throw new FailureException(
                    ErrorCode.MARK_AHEAD,
                    start + ", but " + evidence.get() + ", so new rows would be passed over. " + increment.wayBack());
        }
    }

    Witnesses witnesses() throws SQLException, IOException {
        Optional<Long> end =
                look.check().nth(Selection.of(table), WITNESSES + 1).flatMap(KeyRuns::parse);
        return new Witnesses(
                supply.storage(),
                greatest,
                columns(),
                rowsUpTo(end.map(key -> key - 1).orElse(greatest)));
    }

    /** Whether the table's rows lie in other storage than the one on record. */
    boolean hasMoved(@Nullable Witnesses witnesses) {
        return witnesses != null && !witnesses.storage().equals(supply.storage());
    }

    private Optional<String> evidence(Witnesses witnesses, boolean isSameServer) throws SQLException, IOException {
        boolean knowsStorage = isSameServer
                && !supply.storage().isEmpty()
                && !witnesses.storage().isEmpty();
        boolean wasRewritten = knowsStorage && hasMoved(witnesses);
        boolean hasShrunk = greatest < witnesses.greatestKey();
        if (wasRewritten && hasShrunk) {
            return Optional.of("it has been truncated or made anew, and its greatest key is " + greatest);
        }
        if (knowsStorage && !witnesses.rows().isEmpty()) {
            // In the same storage, an update of all rows and a delete of the newest is likelier, unless most are gone.
            hasShrunk &= greatest <= witnesses.rows().firstKey() / 2 + witnesses.greatestKey() / 2;
        }
        return (wasRewritten || hasShrunk) && haveBeenReplaced(witnesses)
                ? Optional.of("its least keys now belong to other rows")
                : Optional.empty();
    }

    private boolean haveBeenReplaced(Witnesses witnesses) throws SQLException, IOException {
        if (witnesses.rows().isEmpty() || !witnesses.columns().equals(columns())) {
            return false;
        }
        NavigableMap<Long, Long> present = rowsUpTo(witnesses.rows().lastKey());
        return !Collections.disjoint(present.keySet(), witnesses.rows().keySet())
                && Collections.disjoint(present.entrySet(), witnesses.rows().entrySet());
    }

    private NavigableMap<Long, Long> rowsUpTo(long last) throws SQLException, IOException {
        Schema schema = look.importedAnd(List.of(look.check().column()));
        int key = schema.names().indexOf(look.check().column().name());
        Fingerprint.Reader reader = fingerprint().in(schema);
        NavigableMap<Long, Long> rows = new TreeMap<>();
        look.scan(Selection.of(table).where(look.check().between(-Long.MAX_VALUE, last)), schema, (batch, row) -> {
            rows.merge(KeyRuns.keyAt(batch, row, key), reader.identity(batch, row), Long::sum);
            if (rows.size() > WITNESSES) {
                rows.pollLastEntry();
            }
        });
        return rows;
    }

    private Fingerprint fingerprint() {
        return new Fingerprint(look.extract().schema().columns(), List.of(), false, false);
    }

    private String columns() {
        return fingerprint().recipe().identity();
    }
}
