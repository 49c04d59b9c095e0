package io.ladle.transfer.hive;

import io.ladle.hive.HiveSite;
import io.ladle.hive.TableDesign;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Hive table that the user asked for.
 *
 * @param table null to name it after the source's
 */
public record HiveTarget(
        HiveSite site,
        @Nullable String database,
        @Nullable String table,
        Creation creation,
        List<Key> keys,
        TableDesign design) {

    /** When the table is created. */
    public enum Creation {
        NEVER,
        IF_MISSING,
        /** A table that exists is an error. */
        REQUIRED,
        /** A table that exists gives way. */
        ANEW
    }

    /**
     * A partition key.
     *
     * @param value null if the source's column of that name decides
     */
    public record Key(String name, @Nullable String value) {}
}
