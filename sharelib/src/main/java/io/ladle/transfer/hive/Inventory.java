package io.ladle.transfer.hive;

import io.ladle.hive.Statistics;
import io.ladle.state.Delivery;
import io.ladle.store.Journal;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Counts what directories hold. Their rows are known only where a delivery or a manifest accounts for every file. */
final class Inventory {
    private final Volume volume;
    private final Map<Identity, Long> rowsByFile = new HashMap<>();

    private record Identity(Path path, long bytes) {}

    Inventory(Delivery delivery, Configuration conf) throws IOException {
        volume = Volume.of(delivery.output(), conf);
        for (Delivery.File file : delivery.files()) {
            rowsByFile.put(new Identity(Journal.child(delivery.output(), file.name()), file.bytes()), file.rows());
        }
    }

    Map<String, Statistics> of(Map<String, Path> partitions) throws IOException {
        Map<String, Statistics> statistics = new HashMap<>();
        for (Map.Entry<String, Path> partition : partitions.entrySet()) {
            statistics.put(partition.getKey(), of(partition.getValue()));
        }
        return statistics;
    }

    private Statistics of(Path directory) throws IOException {
        List<FileStatus> entries = volume.list(directory).stream()
                .filter(entry -> !Volume.isHidden(entry.getPath()))
                .toList();
        if (entries.stream().anyMatch(FileStatus::isDirectory)) {
            return Statistics.UNKNOWN;
        }
        List<Identity> files = entries.stream()
                .map(entry ->
                        new Identity(Journal.child(directory, entry.getPath().getName()), entry.getLen()))
                .toList();
        if (!rowsByFile.keySet().containsAll(files)) {
            for (Manifest.Entry file :
                    Manifest.read(volume, directory).map(Manifest::files).orElse(List.of())) {
                rowsByFile.putIfAbsent(new Identity(Journal.child(directory, file.name()), file.bytes()), file.rows());
            }
        }
        long rows = rowsByFile.keySet().containsAll(files)
                ? files.stream()
                        .mapToLong(file -> rowsByFile.getOrDefault(file, 0L))
                        .sum()
                : -1;
        return new Statistics(
                files.size(), files.stream().mapToLong(Identity::bytes).sum(), rows);
    }
}
