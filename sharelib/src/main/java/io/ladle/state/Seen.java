package io.ladle.state;

import java.io.Serializable;
import java.util.List;

/**
 * The delivered rows with one key value, as a record of version 1 has them. The next run turns them into a {@link Bucket}.
 *
 * @param columns the columns that the digests cover
 * @param digests one for each row, ascending; none if the rows were only counted
 */
public record Seen(long rows, List<String> columns, List<Long> digests) implements Serializable {
    public static final Seen NONE = new Seen(0, List.of(), List.of());

    public Seen {
        columns = List.copyOf(columns);
        digests = digests.stream().sorted().toList();
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    public boolean knowsEachRow() {
        return digests.size() == rows;
    }
}
