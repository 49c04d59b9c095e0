package io.ladle.format.typed;

import io.ladle.format.FileSettings;

/** The keys of {@link FileSettings#options} that Parquet, Avro and ORC read, besides the codec. */
public final class TypedOptions {
    /**
     * With the value {@link #HIVE}, dates and times are written as every release of Hive reads them, and Sqoop's
     * representations are off, since the table has settled the types.
     */
    public static final String READER = "reader";

    public static final String HIVE = "hive";

    /** With the value {@link #NULL}, a column that a file lacks is read as NULL, as Hive does. Else it is an error. */
    public static final String MISSING_COLUMNS = "missing-columns";

    public static final String NULL = "null";

    /** With the value {@code true}, Avro decimals stay decimals under Sqoop's conventions. */
    public static final String AVRO_DECIMALS = "sqoop.avro.logical_types.decimal.enable";

    /** The name of an Avro schema's record, which is the table's. */
    public static final String RECORD_NAME = "record-name";

    private TypedOptions() {}

    public static boolean forHive(FileSettings settings) {
        return HIVE.equals(settings.options().get(READER));
    }

    static boolean allowsMissingColumns(FileSettings settings) {
        return NULL.equals(settings.options().get(MISSING_COLUMNS));
    }
}
