package io.ladle.transfer.importing;

import io.ladle.database.Database;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.row.FailureException;
import io.ladle.row.UsageException;
import io.ladle.state.Cursor;
import io.ladle.state.Delivery;
import io.ladle.state.Ledger;
import io.ladle.state.Portion;
import io.ladle.state.Position;
import io.ladle.state.Subject;
import io.ladle.transfer.Run;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings the request and the state together, and takes the snapshot at the one moment when that is safe. */
record Chooser(Database database, ImportRequest request, Extract extract, ZoneId zone, Run run) {
    /** @param earlier what this run has delivered before, which it gets again */
    Choice choose(Ledger ledger, @Nullable Delivery earlier) throws IOException, SQLException {
        Selection rows = extract.selection();
        Increment increment = request.increment();
        if (increment == null) {
            return new Choice(Position.NEW, Portion.EVERYTHING, Scope.all(rows), snapshot(), null, earlier != null);
        }
        CheckColumn check = CheckColumn.choose(database, extract, increment);
        String column = check.column().name();
        Position stored = bind(
                ledger,
                increment,
                new Subject(extract.identity(), column, increment.mode().storedName()));
        if (earlier != null) {
            Portion again = earlier.portion();
            return new Choice(stored, again, Scope.of(again, rows, check), snapshot(), column, true);
        }

        Position position = stored.cursor().equals(Cursor.BEGINNING) ? stored.withCursor(start(increment)) : stored;
        Ceiling ceiling = Ceiling.await(rows, check, increment, position, zone, run);
        Snapshot snapshot = snapshot();
        // A changed row is news to lastmodified. Otherwise the key is enough, and an update does not bring a row back.
        boolean byKey = increment.mode() != Increment.Mode.LASTMODIFIED
                && !extract.selectedKey().isEmpty();
        List<String> identifying =
                byKey ? extract.selectedKey() : extract.schema().names();
        Census census = new Census(database.source(), snapshot, extract.schema(), identifying);
        Portion portion = new PortionPlanner(rows, check, increment, census, run).next(position, ceiling);
        return new Choice(
                stored.withSettledKey(ceiling.key()), portion, Scope.of(portion, rows, check), snapshot, column, false);
    }

    private static Position bind(Ledger ledger, Increment increment, Subject subject) {
        Position position = ledger.position();
        Subject owner = position.subject();
        if (!subject.equals(owner)) {
            if (owner != null && !position.cursor().equals(Cursor.BEGINNING)) {
                throw new FailureException(
                        "The state " + ledger + " belongs to " + owner + ", and this import is of " + subject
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
        Snapshot given = request.snapshot();
        if (given == null) {
            return database.source().snapshot(List.of(extract.selection()));
        }
        database.connection().rollback();
        database.source().join(given);
        return given;
    }
}
