package io.ladle.state;

import java.io.Serializable;
import java.util.List;

/**
 * The rows with one key value that have been delivered. More rows with that value may arrive, and this tells them
 * from the old ones.
 *
 * @param columns the columns that the digests cover
 * @param digests one for each row, ascending; none if there are more than {@link #MOST_DIGESTS} rows
 */
public record Seen(long rows, List<String> columns, List<Long> digests) implements Serializable {
    public static final int MOST_DIGESTS = 10_000;
    public static final Seen NONE = new Seen(0, List.of(), List.of());

    public Seen {
        columns = List.copyOf(columns);
        digests = digests.stream().sorted().toList();
    }

    public static Seen counted(long rows) {
        return new Seen(rows, List.of(), List.of());
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    public boolean knowsEachRow() {
        return digests.size() == rows;
    }
}
