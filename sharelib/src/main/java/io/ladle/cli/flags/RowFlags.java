package io.ladle.cli.flags;

import io.ladle.row.UsageException;
import io.ladle.transfer.importing.RowSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which rows an import takes. */
public final class RowFlags {
    @Option(names = "--table", paramLabel = "NAME", description = "The table or view, in any letter case.")
    @Nullable
    String table;

    @Option(
            names = {"-e", "--query"},
            paramLabel = "SQL",
            description =
                    "A query in place of a table. It needs no $CONDITIONS. --split-by names a column of its result.")
    @Nullable
    String query;

    @Option(names = "--columns", paramLabel = "NAME", split = ",", description = "The columns to import, in order.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--where", paramLabel = "SQL", description = "A condition on the rows.")
    @Nullable
    String where;

    @Option(
            names = "--split-by",
            paramLabel = "COLUMN",
            description = "A column or an expression that divides the rows among readers.")
    @Nullable
    String splitBy;

    @Option(
            names = "--boundary-query",
            paramLabel = "SQL",
            description = "Gives the least and the greatest --split-by value. Rows outside are left out.")
    @Nullable
    String boundaryQuery;

    public RowSource rows() {
        RowSource.Origin origin;
        if (table != null && query == null) {
            origin = new RowSource.OfTable(table);
        } else if (query != null && table == null) {
            origin = new RowSource.OfQuery(query);
        } else {
            throw new UsageException("Give either --table or --query.");
        }
        return new RowSource(origin, columns.stream().map(String::strip).toList(), where, splitBy, boundaryQuery);
    }
}
