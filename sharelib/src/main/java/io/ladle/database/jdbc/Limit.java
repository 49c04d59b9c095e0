package io.ladle.database.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.BadValueException;
import java.util.function.Predicate;

/** What a column keeps of a value that the server takes without complaint. One thread uses it at a time. */
public interface Limit {
    /** For a type that either keeps a value or refuses it aloud. */
    Limit NONE = (text, from, to) -> {};

    /** For a column that keeps any value, and in which the server would put one of its own for a NULL. */
    Limit NO_NULL = (text, from, to) -> {};

    /**
     * Looks at the bytes {@code from} up to, but without, {@code to}: a binary value's own, and else its text in UTF-8.
     * Text that the server will refuse may pass.
     *
     * @throws io.ladle.row.BadValueException if a loss is not allowed; the caller knows the row and the column
     */
    void check(byte[] text, int from, int to);

    /** @param problem completes the sentence "The value ..." */
    static Limit of(Predicate<String> keeps, String problem) {
        return (text, from, to) -> {
            String value = new String(text, from, to - from, UTF_8);
            if (!keeps.test(value)) {
                throw new BadValueException(0, 0, value, problem);
            }
        };
    }
}
