package io.ladle.transfer.dataset;

import io.ladle.row.Column;
import io.ladle.row.Conversion;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How rows are divided among the {@code key=value} directories beneath a target. */
public record Partitioning(List<Key> keys) implements Serializable {
    public static final Partitioning NONE = new Partitioning(List.of());

    /**
     * A partition key, with a source column, a fixed value or both.
     *
     * @param value what every row must have; null if the rows decide
     * @param isInTarget whether the target's own path has this key's level already
     */
    public record Key(
            Column column,
            Conversion.Mapping mapping,
            @Nullable String value,
            boolean isInTarget) implements Serializable {}

    /** Whether there are directories beneath the target. */
    public boolean hasLevels() {
        return keys.stream().anyMatch(key -> !key.isInTarget());
    }

    /** Whether the rows have to be looked at. */
    public boolean routesRows() {
        return hasLevels() || keys.stream().anyMatch(key -> key.mapping().source() != Conversion.ABSENT);
    }
}
