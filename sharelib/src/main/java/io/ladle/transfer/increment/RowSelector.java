package io.ladle.transfer.increment;

import io.ladle.database.Database;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.TransientException;
import io.ladle.row.UsageException;
import io.ladle.state.Cursor;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import io.ladle.state.StateLog;
import io.ladle.state.Subject;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out which rows a run owes, and takes the snapshot at the one moment when that is safe.
 *
 * @param shared a snapshot that the caller holds open; null to take a new one
 */
public record RowSelector(
        Database database, Extract extract, @Nullable Snapshot shared, ZoneId zone, Run run) {
    /** For an import that follows no key. */
    public SelectedRows all() throws SQLException {
        return new SelectedRows(Position.NEW, Portion.EVERYTHING, Scope.all(extract.selection()), snapshot(), null);
    }

    /** The rows that come after the state's position. */
    public SelectedRows next(Increment increment, StateLog stateLog) throws IOException, SQLException {
        CheckColumn check = CheckColumn.choose(database, extract, increment);
        Position stored = bind(stateLog.position(), stateLog, increment, check);
        Position from = stored.cursor().equals(Cursor.BEGINNING) ? stored.withCursor(start(increment)) : stored;
        return select(increment, check, stored, from);
    }

    /** The rows of a portion that the run has delivered before. */
    public SelectedRows again(Increment increment, StateLog stateLog, Portion portion) throws SQLException {
        CheckColumn check = CheckColumn.choose(database, extract, increment);
        return new SelectedRows(
                bind(stateLog.position(), stateLog, increment, check),
                portion,
                Scope.of(portion, extract.selection(), check),
                snapshot(),
                check.column().name());
    }

    /** Every row as one portion, whatever the state says and whichever start the user chose. */
    public SelectedRows fromBeginning(Increment increment, StateLog stateLog) throws IOException, SQLException {
        CheckColumn check = CheckColumn.choose(database, extract, increment);
        Position blank = Position.NEW.withChunkSize(stateLog.position().chunkSize());
        Position beginning = bind(blank, stateLog, increment, check);
        SelectedRows rows = select(increment.unchunked(), check, beginning, beginning);
        if (rows.portion().hasMore()) {
            throw new TransientException("Not every row of " + extract.label() + " is safe to import yet, so nothing"
                    + " was replaced. Try again when its open transactions have ended.");
        }
        return rows;
    }

    private SelectedRows select(Increment increment, CheckColumn check, Position stored, Position from)
            throws IOException, SQLException {
        Selection rows = extract.selection();
        HighWaterMark mark = HighWaterMark.await(rows, check, increment, from, zone, run);
        Snapshot snapshot = snapshot();
        // A changed row is news to lastmodified. Otherwise the key is enough, and an update does not bring a row back.
        boolean byKey = increment.mode() != Increment.Mode.LASTMODIFIED
                && !extract.selectedKey().isEmpty();
        List<String> identifying =
                byKey ? extract.selectedKey() : extract.schema().names();
        KeyGroups groups = new KeyGroups(database.source(), snapshot, extract.schema(), identifying);
        Portion portion = new PortionPlanner(rows, check, increment, groups, run).next(from, mark);
        return new SelectedRows(
                stored.withSettledKey(mark.key()),
                portion,
                Scope.of(portion, rows, check),
                snapshot,
                check.column().name());
    }

    private Position bind(Position stored, StateLog stateLog, Increment increment, CheckColumn check) {
        Subject subject = new Subject(
                extract.identity(), check.column().name(), increment.mode().storedName());
        Position position = stored;
        Subject owner = position.subject();
        if (!subject.equals(owner)) {
            if (owner != null && !position.cursor().equals(Cursor.BEGINNING)) {
                throw new FailureException(
                        ErrorCode.STATE_MISMATCH,
                        "The state " + stateLog + " belongs to " + owner + ", and this import is of " + subject
                                + ". Give it a --state of its own, or keep the position with \"ladle state set --rebind\".");
            }
            position = position.withSubject(subject);
        }
        if (increment.chunkSize() > 0) {
            return position.withChunkSize(increment.chunkSize());
        }
        if (increment.mode().isChunked() && position.chunkSize() == 0) {
            throw new UsageException("--state needs --chunk-size or --incremental.");
        }
        return position;
    }

    /** As in Sqoop, an append starts after its last value, and lastmodified at it. */
    private static Cursor start(Increment increment) {
        String start = increment.start();
        if (start == null) {
            return Cursor.BEGINNING;
        }
        return increment.mode() == Increment.Mode.APPEND ? Cursor.after(start) : Cursor.from(start);
    }

    private Snapshot snapshot() throws SQLException {
        if (shared == null) {
            return database.source().snapshot(List.of(extract.selection()));
        }
        database.connection().rollback();
        database.source().join(shared);
        return shared;
    }
}
