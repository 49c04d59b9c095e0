package io.ladle.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.text.ValueParser;
import io.ladle.row.text.ValuePrinter;

/**
 * Single values as canonical text, with instants in UTC. Every value comes back from its text exactly. This serves
 * keys, literals and messages; loops over rows use {@link ValuePrinter} and {@link ValueParser}.
 */
public final class Values {
    private Values() {}

    /** The text of a value. NULL gives {@code null}, as in a file, so ask {@link RowBatch#isNull} where it matters. */
    public static String text(RowBatch batch, int row, int column) {
        if (batch.isNull(row, column)) {
            return "null";
        }
        ValuePrinter printer = new ValuePrinter(batch.schema().column(column).type(), ValueRules.STRICT);
        byte[] out = new byte[printer.room(batch, row, column)];
        return new String(out, 0, printer.print(batch, row, column, out, 0), UTF_8);
    }

    /**
     * Sets a column of the open row.
     *
     * @throws BadValueException if the text is no value of the column's type
     */
    public static void set(RowBatch batch, int column, String text) {
        byte[] in = text.getBytes(UTF_8);
        new ValueParser(batch.schema().column(column).type(), ValueRules.STRICT).parse(in, 0, in.length, batch, column);
    }
}
