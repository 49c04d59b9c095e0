package io.ladle.transfer.importing;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one task, or all of them, read and wrote. */
public record Output(long rowsRead, List<WrittenFile> files, Map<String, Long> tallies) implements Serializable {
    public static final Output NONE = new Output(0, List.of(), Map.of());

    public static Output sum(List<Output> outputs) {
        Map<String, Long> tallies = new TreeMap<>();
        outputs.forEach(output -> output.tallies.forEach((what, count) -> tallies.merge(what, count, Long::sum)));
        return new Output(
                outputs.stream().mapToLong(Output::rowsRead).sum(),
                outputs.stream().flatMap(output -> output.files.stream()).toList(),
                tallies);
    }

    public long rowsWritten() {
        return files.stream().mapToLong(WrittenFile::rows).sum();
    }
}
