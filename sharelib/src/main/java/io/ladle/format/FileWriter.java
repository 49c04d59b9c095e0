package io.ladle.format;

import io.ladle.row.RowWriter;
import java.util.Map;

/** Writes one data file. */
public interface FileWriter extends RowWriter {
    /** What the user should hear about the values written, such as "values quoted", with how many. Zeros are left out. */
    default Map<String, Long> tallies() {
        return Map.of();
    }
}
