package io.ladle.row.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.BadValueException;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.ValueRules;

/** A value's text with the cell that it is meant for. Parsers make one only once they have left their fast path. */
record Field(String text, RowBatch batch, int column, ValueRules rules) {
    static Field of(byte[] in, int from, int to, RowBatch batch, int column, ValueRules rules) {
        return new Field(new String(in, from, to - from, UTF_8), batch, column, rules);
    }

    BadValueException refusal(String problem) {
        return new BadValueException(batch.size(), column, text, problem);
    }

    /** Returns only if the user allowed the loss. */
    void lose(Loss loss, String problem, String effect) {
        if (!rules.allows(loss)) {
            throw refusal(problem + " Pass " + loss.flag() + " to " + effect + ".");
        }
    }

    /** For a value that the column has no way to hold. */
    void outOfRange(String problem) {
        lose(Loss.RANGE, problem, "make it NULL");
        batch.setNull(column);
    }
}
