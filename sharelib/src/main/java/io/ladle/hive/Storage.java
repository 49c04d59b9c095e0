package io.ladle.hive;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * Where the files of a table or a partition are, and how Hive reads them.
 *
 * @param isBucketed whether a row's values decide which file or subdirectory holds it: buckets, or skewed values
 */
public record Storage(Path location, List<HiveColumn> columns, SerDe serDe, boolean isBucketed) {
    /** The classes that read and write the files, by name, and their settings. */
    public record SerDe(String library, String inputFormat, String outputFormat, Map<String, String> parameters) {}

    public Storage with(List<HiveColumn> newColumns) {
        return new Storage(location, List.copyOf(newColumns), serDe, isBucketed);
    }
}
