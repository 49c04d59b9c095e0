package io.ladle.format;

/** Whose representations files use, where Ladle's and Sqoop's differ. */
public enum Conventions {
    LADLE,
    /** Sqoop's Avro, Parquet and Hive types, the JVM's zone, no quoting and no manifest. */
    SQOOP
}
