package io.ladle.transfer.destination;

import io.ladle.format.FileSettings;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.store.Volume;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * A plain directory of files.
 *
 * @param kinds the columns that the user wants written as another kind
 */
public record DirectoryDestination(
        Place place, Layout.WriteMode mode, FileSettings settings, Map<String, Kind> kinds, boolean hasManifest)
        implements Destination {

    /** Which directory. */
    public sealed interface Place {}

    public record Exactly(Path directory) implements Place {}

    /** A directory that is named after the table, as the user typed it. */
    public record Beneath(Path warehouse, String table) implements Place {}

    @Override
    public DirectoryPlan plan(Extract extract, Run run) throws IOException {
        Path target = place instanceof Beneath beneath ? directoryFor(beneath) : ((Exactly) place).directory();
        Layout layout = new Layout(target, mode, retyped(extract.schema(), kinds), settings, hasManifest);
        return new DirectoryPlan(DirectoryTarget.of(layout, run));
    }

    public static Schema retyped(Schema source, Map<String, Kind> kinds) {
        List<Column> columns = new ArrayList<>(source.columns());
        kinds.forEach((name, kind) -> {
            Column column = source.column(name);
            boolean already = column.kind() == kind
                    || (kind.isDecimal() && column.kind().isDecimal())
                    || (kind.isTimestamp() && column.kind().isTimestamp());
            columns.set(source.indexOf(name), already ? column : Column.of(column.name(), ColumnType.of(kind)));
        });
        return new Schema(columns);
    }

    /** A name such as {@code a/b} or {@code ..} stays one directory, and one that readers do not pass over. */
    private static Path directoryFor(Beneath place) {
        String name = place.table().replace("%", "%25").replace("/", "%2F").replace(":", "%3A");
        return Volume.child(place.warehouse(), name.startsWith(".") ? "%2E" + name.substring(1) : name);
    }
}
