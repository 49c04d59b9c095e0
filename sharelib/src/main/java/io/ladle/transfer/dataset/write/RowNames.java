package io.ladle.transfer.dataset.write;

import io.ladle.row.BadValueException;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Says in an error which row a bad value is in.
 *
 * @param key the columns that name a row; may be empty
 */
public record RowNames(Schema schema, List<String> key) implements Serializable {
    /** @param rowsBefore how many rows of the split came before the one with the bad value */
    FailureException placed(BadValueException error, RowBatch batch, long rowsBefore) {
        return placed(error, nameRow(batch, error.row(), rowsBefore));
    }

    private String nameRow(RowBatch batch, int row, long rowsBefore) {
        List<String> naming = key.isEmpty() ? List.of(schema.column(0).name()) : key;
        String values = naming.stream()
                .map(name -> {
                    int column = schema.indexOf(name);
                    return name + " = "
                            + (batch.isNull(row, column)
                                    ? "NULL"
                                    : BadValueException.quote(Values.text(batch, row, column)));
                })
                .collect(Collectors.joining(", "));
        return key.isEmpty() ? "row " + (rowsBefore + 1) + " of its split, where " + values : "the row where " + values;
    }

    public FailureException placed(BadValueException error, String row) {
        return new FailureException(
                ErrorCode.BAD_VALUE,
                "Column " + schema.column(error.column()).name() + " in " + row + ": " + error.getMessage(),
                error);
    }
}
