package io.ladle.transfer.destination;

import io.ladle.format.DataFile;
import io.ladle.format.FileSettings;
import io.ladle.format.Formats;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.state.DatasetMark;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.DatasetFile;
import io.ladle.transfer.dataset.FileProbe;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.PathOrder;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.RollingWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One dataset has one schema: new files must read as its newest ones do, be those beside them or in the last chunk.
 *
 *
 * @param lastLoad how the state's last delivery was laid out, if that is known
 */
record SchemaRule(Layout layout, @Nullable DatasetMark lastLoad, Configuration conf) {
    /** @param leaving files and partitions that the load takes away */
    void verify(Set<Path> leaving) throws IOException {
        Volume volume = Volume.of(layout.target(), conf);
        Optional<Dataset> newest = newest(Dataset.list(volume, layout.target()), leaving);
        if (newest.isEmpty()) {
            return;
        }
        List<DatasetFile> files = staying(newest.get(), leaving);
        DatasetFile model = files.stream()
                .filter(file -> file.listed() != null)
                .reduce((earlier, later) -> later)
                .orElse(files.get(files.size() - 1));
        DataFile existing = model.data(volume);
        requireSame("format", Formats.of(existing).name(), layout.format().name());
        if (!layout.format().name().equals(Formats.TEXT)) {
            requireSame("columns", columnsOf(existing), newColumns());
        } else if (newest.get().manifest().isPresent()) {
            requireSameText(newest.get().manifest().get());
        } else {
            requireReadsAlike(existing);
        }
    }

    /** The directory itself if it has files, and otherwise the last of its partitions that has. */
    private static Optional<Dataset> newest(Dataset dataset, Set<Path> leaving) throws IOException {
        if (!staying(dataset, leaving).isEmpty()) {
            dataset.requireListedLengths(leaving);
            return Optional.of(dataset);
        }
        List<Path> partitions = dataset.subdirectories().stream()
                .filter(inner -> Dataset.isPartition(inner) && !leaving.contains(inner))
                .sorted(PathOrder.PATHS.reversed())
                .toList();
        for (Path partition : partitions) {
            Optional<Dataset> found = newest(Dataset.list(dataset.volume(), partition), leaving);
            if (found.isPresent()) {
                return found;
            }
        }
        dataset.requireListedLengths(leaving);
        return Optional.empty();
    }

    private static List<DatasetFile> staying(Dataset dataset, Set<Path> leaving) {
        return dataset.files().stream()
                .filter(file -> file.length() > 0 && !leaving.contains(file.path()))
                .toList();
    }

    private void requireSameText(Manifest manifest) {
        requireSame("columns", names(manifest.schema()), names(layout.schema()));
        requireSame(
                "time zone", manifest.zone(), layout.settings().rules().zone().getId());
        requireSame(
                "text settings",
                layout.format().dialect(manifest.options()),
                layout.format().dialect(recorded().options()));
    }

    /** With no manifest, the state may remember how the files were written. If not, their first lines must tell. */
    private void requireReadsAlike(DataFile existing) throws IOException {
        if (lastLoad != null
                && !lastLoad.layout().isEmpty()
                && !lastLoad.layout().equals(layout.digest())) {
            throw refusal(
                    "the state's last run wrote other columns, or other delimiters, than " + names(layout.schema()));
        }
        Optional<String> problem = FileProbe.whyUnfit(layout.format(), existing, layout.schema(), recorded());
        if (problem.isEmpty()
                && lastLoad == null
                && FileProbe.hasSeveralFields(existing, layout.schema(), recorded())) {
            problem = Optional.of("its lines have several fields");
        }
        if (problem.isPresent()) {
            throw refusal(existing.path().getName() + " does not read as the new files would ("
                    + StringUtils.substringBefore(problem.get(), ". ") + ")");
        }
    }

    private FileSettings recorded() {
        return layout.format().recorded(layout.settings(), Map.of());
    }

    private List<String> newColumns() throws IOException {
        java.nio.file.Path scratch = Files.createTempDirectory("ladle-sample");
        try {
            return columnsOf(RollingWriter.sample(layout, new Drafts(new Path(scratch.toUri()), "", null), conf));
        } finally {
            FileUtil.fullyDelete(scratch.toFile());
        }
    }

    private List<String> columnsOf(DataFile file) throws IOException {
        return layout.format().columns(file, layout.schema(), layout.settings()).orElseThrow().columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT) + " " + column.type())
                .toList();
    }

    private static List<String> names(Schema schema) {
        return schema.names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private void requireSame(String what, Object there, Object here) {
        if (!there.equals(here)) {
            throw refusal("its files have the " + what + " " + there + ", and the new ones would have " + here);
        }
    }

    private FailureException refusal(String difference) {
        return new FailureException(
                ErrorCode.SCHEMA_MISMATCH,
                "Cannot add to " + layout.target() + ": " + difference + ". Use the flags that wrote them (for Sqoop's"
                        + " files, --conventions sqoop) or another directory, or reload it with --full-refresh.");
    }
}
