package io.ladle.database;

import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;

/** A program that loads tables through a connection of its own, and commits by itself: pg_bulkload. */
public interface BulkProgram {
    /** The user's function that makes a row of each record, as a table whose columns are its parameters. */
    Optional<Table> filter() throws SQLException;

    /** Creates a staging table with every column of the target and no ordinal, as a filter needs. The caller commits. */
    Table createForFilter(Table target, String name, Staging.Lifetime lifetime) throws SQLException;

    /**
     * Starts the program on an empty table. The writer's count is taken with SQL, and falls short by the rows that the
     * program left out.
     *
     * @param remarks hears why it left rows out
     */
    RowWriter load(Table staging, Schema columns, Staging.Lifetime lifetime, Consumer<String> remarks)
            throws IOException;

    /** Deletes the rows for which the filter returned NULL and numbers the others. Returns how many it deleted. */
    long completeFiltered(Table staging, long firstOrdinal) throws SQLException;
}
