package io.ladle.hive;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import java.util.List;
import java.util.Map;

/** A table whose rows are plain files in a directory. */
public record HiveTable(
        HiveName name, boolean isExternal, Storage storage, List<HiveColumn> keys, Map<String, String> parameters) {

    public boolean isPartitioned() {
        return !keys.isEmpty();
    }

    public List<String> keyNames() {
        return keys.stream().map(HiveColumn::name).toList();
    }

    public HiveTable with(List<HiveColumn> columns) {
        return new HiveTable(name, isExternal, storage.with(columns), keys, parameters);
    }

    /**
     * Refuses a table whose rows are not simply those of the files in its directory.
     *
     * @param kind the metastore's word, such as {@code VIRTUAL_VIEW}
     */
    public static void requirePlain(HiveName name, String kind, Map<String, String> parameters) {
        if (kind.endsWith("VIEW")) {
            throw new FailureException(
                    ErrorCode.HIVE_TABLE, name + " is a view. Ladle reads and writes the files of tables.");
        }
        if (Boolean.parseBoolean(parameters.get("transactional"))) {
            throw new FailureException(
                    ErrorCode.HIVE_TABLE,
                    name + " is a transactional table. Its rows are what Hive makes of base and"
                            + " delta files under its own locks, so reading or adding files directly would give wrong results."
                            + " Use an external table, and move the rows with INSERT ... SELECT.");
        }
        String engine = parameters.getOrDefault("storage_handler", parameters.get("table_type"));
        if (engine != null || "delta".equalsIgnoreCase(parameters.get("spark.sql.sources.provider"))) {
            throw new FailureException(
                    ErrorCode.HIVE_TABLE,
                    name + " is kept by " + (engine == null ? "Delta Lake" : engine)
                            + ", so its rows are not simply the files in its directory. Use an external table, and move the"
                            + " rows with INSERT ... SELECT.");
        }
    }
}
