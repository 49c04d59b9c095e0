package io.ladle.transfer.hive;

import io.ladle.hive.Statistics;
import io.ladle.state.Delivery;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.DatasetFile;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Counts what directories hold. Their rows are known only where a delivery or a manifest accounts for every file. */
record Inventory(Delivery delivery, Volume volume) {
    Map<String, Statistics> of(Map<String, Path> partitions) throws IOException {
        Map<Path, Delivery.File> delivered = new HashMap<>();
        delivery.files().forEach(file -> delivered.put(Volume.child(delivery.output(), file.name()), file));
        Map<String, Statistics> statistics = new HashMap<>();
        for (Map.Entry<String, Path> partition : partitions.entrySet()) {
            statistics.put(partition.getKey(), of(partition.getValue(), delivered));
        }
        return statistics;
    }

    private Statistics of(Path directory, Map<Path, Delivery.File> delivered) throws IOException {
        Dataset dataset = Dataset.list(volume, directory);
        if (!dataset.subdirectories().isEmpty()) {
            return Statistics.UNKNOWN;
        }
        List<DatasetFile> files = dataset.files();
        long[] rows = files.stream()
                .mapToLong(file -> rowsOf(file, delivered.get(Volume.child(directory, file.name()))))
                .toArray();
        return new Statistics(
                files.size(),
                files.stream().mapToLong(DatasetFile::length).sum(),
                LongStream.of(rows).anyMatch(count -> count < 0)
                        ? -1
                        : LongStream.of(rows).sum());
    }

    private static long rowsOf(DatasetFile file, Delivery.@Nullable File delivered) {
        if (delivered != null && delivered.bytes() == file.length()) {
            return delivered.rows();
        }
        Manifest.Entry listed = file.listed();
        return listed != null && listed.bytes() == file.length() ? listed.rows() : Manifest.UNCOUNTED;
    }
}
