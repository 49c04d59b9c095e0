package io.ladle.transfer.merging;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.format.Compression;
import io.ladle.format.Conventions;
import io.ladle.format.FileSettings;
import io.ladle.format.typed.StoredTypes;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.row.UsageException;
import io.ladle.store.Journal;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WrittenFile;
import io.ladle.transfer.importing.FilePublisher;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Lays one directory's rows over another's, and publishes the result as a third.
 *
 * @param columns the names of the fields of text files that have no manifest
 * @param asked what the flags say about the files
 */
public record DirectoryMerge(
        Path newData,
        Path onto,
        Path target,
        Layout.WriteMode mode,
        List<String> key,
        List<String> columns,
        FileSettings asked) {

    public Report run(Run run) throws IOException {
        Volume volume = Volume.of(target, run.conf());
        checkTarget(volume);
        Dataset older = input(onto, run);
        Dataset newer = input(newData, run);
        List<SourceFile> oldFiles = older.files(asked);
        List<SourceFile> newFiles = newer.files(asked);
        Optional<SourceFile> model =
                Stream.concat(oldFiles.stream(), newFiles.stream()).findFirst();
        if (model.isPresent()) {
            SameColumns.requireTypes(model.get(), oldFiles);
            SameColumns.requireNames(model.get(), newFiles);
        }
        Dataset leading = oldFiles.isEmpty() && !newFiles.isEmpty() ? newer : older;
        Layout layout = layout(leading, model, older.manifest(), newer.manifest());

        FilePublisher publisher = FilePublisher.prepare(volume, layout, null);
        try (Merger merger = new Merger(run, layout.schema(), key)) {
            Merger.Outcome outcome = merger.compare(oldFiles, newFiles);
            List<Survivors> all = Stream.concat(outcome.older().stream(), outcome.newer().stream())
                    .toList();
            run.progress().expectRows(all.stream().mapToLong(Survivors::count).sum());
            Path files = publisher.workspace().files();
            WriteResult output = merger.write(all, layout.settings(), files);
            if (model.isPresent() && !model.get().isText()) {
                SameColumns.requireTypes(
                        model.get(), List.of(merger.written(output.files().get(0), files, layout.settings())));
            }
            for (WrittenFile file : output.files()) {
                volume.sync(new Path(files, file.name()));
            }
            publisher.publish(output.files(), manifest(leading, layout, output), List.of(), (commit, published) -> {
                run.cancellation().check();
                if (target.equals(onto)) {
                    older.requireUnchanged();
                }
            });
            publisher.sweep();
            return report(outcome, output);
        } finally {
            Journal.recover(publisher.workspace(), target);
            publisher.workspace().delete();
        }
    }

    private void checkTarget(Volume volume) throws IOException {
        for (Path input : target.equals(onto) ? List.of(newData) : List.of(newData, onto)) {
            if (Volume.isWithin(input, target) || Volume.isWithin(target, input)) {
                throw new UsageException("--target-dir must lie apart from " + input + ".");
            }
        }
        if (mode == Layout.WriteMode.REPLACE
                && Volume.isWithin(volume.fileSystem().getHomeDirectory(), target)) {
            throw new UsageException(target + " cannot be the target: it holds your home directory.");
        }
        if (mode == Layout.WriteMode.CREATE && volume.exists(target)) {
            throw new FailureException(target + " already exists. Pass --delete-target-dir to replace it.");
        }
    }

    private static Dataset input(Path directory, Run run) throws IOException {
        Volume volume = Volume.of(directory, run.conf());
        if (!volume.status(directory).filter(status -> status.isDirectory()).isPresent()) {
            throw new FailureException("There is no directory " + directory + " to merge.");
        }
        Journal.recover(volume, directory);
        return Dataset.list(directory, run.conf());
    }

    /** As the existing files are: by their manifest, or else by what the first of them says. */
    private Layout layout(
            Dataset leading, Optional<SourceFile> model, Optional<Manifest> ofOlder, Optional<Manifest> ofNewer)
            throws IOException {
        FileSettings settings = model.map(SourceFile::settings).orElse(leading.settings(asked));
        Optional<Compression> codec = asked.option(Compression.OPTION);
        settings = codec.isPresent() ? settings.with(Compression.OPTION, codec.get()) : settings;
        if (model.isPresent() && !model.get().isText()) {
            Schema stored = SameColumns.of(model.get());
            boolean sqoop = stored.columns().stream()
                    .allMatch(column -> column.databaseType().equals(StoredTypes.SQOOP_TYPE));
            Optional<Manifest> manifest = leading.manifest();
            Conventions conventions = sqoop && manifest.isEmpty() ? Conventions.SQOOP : Conventions.LADLE;
            settings = new FileSettings(settings.format(), settings.options(), settings.rules(), conventions);
            return new Layout(
                    target, mode, manifest.map(Manifest::schema).orElse(stored), settings, manifest.isPresent());
        }
        if (ofOlder.isPresent()
                && ofNewer.isPresent()
                && !ofOlder.get().schema().names().equals(ofNewer.get().schema().names())) {
            throw new FailureException(
                    onto + " has the columns " + ofOlder.get().schema().names() + ", and " + newData + " has "
                            + ofNewer.get().schema().names() + ". Import both with the same columns.");
        }
        Schema schema = ofOlder.or(() -> ofNewer).map(Manifest::schema).orElseGet(this::namedColumns);
        return new Layout(target, mode, schema, settings, leading.manifest().isPresent());
    }

    private Schema namedColumns() {
        if (columns.isEmpty()) {
            throw new UsageException("Neither directory has a manifest, and text files do not name their columns."
                    + " List them all, in order, with --columns.");
        }
        return new Schema(columns.stream()
                .map(name -> Column.of(name, ColumnType.of(Kind.TEXT)))
                .toList());
    }

    private static @Nullable Manifest manifest(Dataset leading, Layout layout, WriteResult output) {
        FileSettings recorded = layout.format().recorded(layout.settings(), output.tallies());
        return leading.manifest()
                .map(earlier -> new Manifest(
                        earlier.source(),
                        layout.schema(),
                        recorded.format(),
                        recorded.options(),
                        earlier.zone(),
                        List.of(),
                        null))
                .orElse(null);
    }

    private Report report(Merger.Outcome outcome, WriteResult output) {
        long newRows = outcome.newer().stream().mapToLong(Survivors::count).sum();
        long bytes = output.files().stream().mapToLong(WrittenFile::bytes).sum();
        ObjectNode data = Json.object()
                .put("rows", output.rowsWritten())
                .put("bytes", bytes)
                .put("output", target.toString())
                .put("newRows", newRows)
                .put("replaced", outcome.replaced());
        return new Report(
                "Merged " + Report.count(newRows, "row") + " into " + target + ", in place of "
                        + Report.count(outcome.replaced(), "older row") + ": "
                        + Report.count(output.rowsWritten(), "row")
                        + ", " + Report.size(bytes) + ".",
                data);
    }
}
