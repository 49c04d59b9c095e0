package io.ladle.database;

import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Work that takes a statement for each row. Its writers behave as those of {@link Sink#load} do. */
public interface RowByRow {
    /**
     * The stored procedure that the user means, as a table whose columns are the parameters that it takes.
     *
     * @throws io.ladle.row.FailureException if there is none, or more than one
     */
    Table procedure(String typed) throws SQLException;

    RowWriter call(Table procedure) throws SQLException;

    /**
     * Updates and inserts in the order of the rows, for a role that has nowhere to stage them.
     *
     * @param tallies hears what became of the rows when the writer finishes
     */
    RowWriter merge(Table target, Schema columns, Match match, Consumer<Tally> tallies) throws SQLException;
}
