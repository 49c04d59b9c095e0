package io.ladle.database.oracle;

import io.ladle.database.ConnectionSettings;
import io.ladle.database.Selection;
import io.ladle.database.Snapshot;
import io.ladle.database.jdbc.Session;
import java.sql.Connection;
import java.util.List;

/** A connection that remembers its snapshot. An SCN belongs to each query here, not to the transaction. */
final class OracleSession extends Session {
    private Snapshot snapshot = Snapshot.UNSHARED;
    private List<Selection.Origin> covered = List.of();

    OracleSession(Connection connection, ConnectionSettings settings) {
        super(connection, settings);
    }

    void hold(Snapshot taken, List<Selection> selections) {
        snapshot = taken;
        covered = selections.stream().map(Selection::origin).toList();
    }

    Snapshot snapshotOf(Selection selection) {
        return covered.contains(selection.origin()) ? snapshot : Snapshot.UNSHARED;
    }
}
