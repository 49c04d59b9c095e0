package io.ladle.transfer.dataset.write;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one task, or all of them, read and wrote. */
public record WriteResult(long rowsRead, List<WrittenFile> files, Map<String, Long> tallies) implements Serializable {
    public static final WriteResult NONE = new WriteResult(0, List.of(), Map.of());

    public static WriteResult sum(List<WriteResult> outputs) {
        Map<String, Long> tallies = new TreeMap<>();
        outputs.forEach(output -> output.tallies.forEach((what, count) -> tallies.merge(what, count, Long::sum)));
        return new WriteResult(
                outputs.stream().mapToLong(WriteResult::rowsRead).sum(),
                outputs.stream().flatMap(output -> output.files.stream()).toList(),
                tallies);
    }

    public long rowsWritten() {
        return files.stream().mapToLong(WrittenFile::rows).sum();
    }
}
