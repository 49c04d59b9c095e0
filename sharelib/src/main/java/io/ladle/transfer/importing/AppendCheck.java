package io.ladle.transfer.importing;

import io.ladle.format.DataFile;
import io.ladle.format.FileWriter;
import io.ladle.format.Format;
import io.ladle.format.Formats;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.store.Volume;
import io.ladle.store.Workspace;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Refuses to add files that a reader of the directory would have to read differently from those that are there. */
record AppendCheck(Layout layout, Workspace workspace, Configuration conf) {
    /** @param leaving files that the append takes away */
    void verify(List<String> leaving) throws IOException {
        Volume volume = workspace.volume();
        Optional<FileStatus> newest = volume.list(layout.target()).stream()
                .filter(entry -> entry.isFile() && entry.getLen() > 0 && !Volume.isHidden(entry.getPath()))
                .filter(entry -> !leaving.contains(entry.getPath().getName()))
                .reduce((earlier, later) -> later);
        if (newest.isEmpty()) {
            return;
        }
        DataFile existing = new DataFile(
                volume.fileSystem(), newest.get().getPath(), newest.get().getLen());
        Format format = layout.format();
        requireSame("format", Formats.of(existing).name(), format.name());
        if (!format.name().equals(Formats.TEXT)) {
            requireSame("columns", columnsOf(existing), columnsOf(sample()));
            return;
        }
        Optional<Manifest> manifest = Manifest.read(volume, layout.target());
        if (manifest.isPresent()) {
            requireSame("columns", names(manifest.get().schema()), names(layout.schema()));
            requireSame(
                    "time zone",
                    manifest.get().zone(),
                    layout.settings().rules().zone().getId());
            requireSame(
                    "text settings",
                    format.dialect(manifest.get().options()),
                    format.dialect(format.recorded(layout.settings(), Map.of()).options()));
        }
    }

    /** An empty file shows the types that this import's files will have, whatever conventions produce them. */
    private DataFile sample() throws IOException {
        Path path = new Path(workspace.files(), "sample");
        Volume volume = workspace.volume();
        try (FileWriter writer =
                layout.format().create(volume.create(path), layout.schema(), layout.settings(), conf)) {
            writer.finish();
        }
        return new DataFile(
                volume.fileSystem(), path, volume.status(path).orElseThrow().getLen());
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
            throw new FailureException("Cannot add to " + layout.target() + ": its files have the " + what + " " + there
                    + ", and the new ones would have " + here + ". Use the flags that wrote them (for Sqoop's files,"
                    + " --conventions sqoop), or another directory.");
        }
    }
}
