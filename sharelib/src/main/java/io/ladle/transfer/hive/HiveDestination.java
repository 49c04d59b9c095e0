package io.ladle.transfer.hive;

import io.ladle.hive.HiveColumn;
import io.ladle.hive.HiveFormats;
import io.ladle.hive.Metastore;
import io.ladle.row.Kind;
import io.ladle.row.UsageException;
import io.ladle.state.Delivery;
import io.ladle.state.PublishedFiles;
import io.ladle.store.Volume;
import io.ladle.store.Workspace;
import io.ladle.transfer.Extract;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.write.WrittenFile;
import io.ladle.transfer.hive.HiveTarget.Creation;
import io.ladle.transfer.importing.Destination;
import io.ladle.transfer.importing.DirectoryDestination;
import io.ladle.transfer.increment.Increment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Hive table, for one import. The files are published first and registered after, so that a failed import leaves
 * the metastore's tables and partitions as they were. Each step has its own connection, since hours can lie between.
 */
public final class HiveDestination implements Destination {
    private final HiveTarget target;
    private final Loading loading;
    private @Nullable Registrar registrar;

    /**
     * How the rows join those of the table.
     *
     * @param kinds the columns that the user wants taken as another kind
     */
    public record Loading(
            Layout.WriteMode mode, @Nullable Increment increment, Map<String, Kind> kinds, boolean hasManifest) {}

    public HiveDestination(HiveTarget target, Loading loading) {
        this.target = target;
        this.loading = loading;
    }

    @Override
    public Layout plan(Extract extract, Run run) throws IOException {
        Increment increment = loading.increment();
        String chunkKey = increment != null && increment.mode().isChunked() ? TablePlan.CHUNK : null;
        Extract retyped = new Extract(
                extract.selection(),
                DirectoryDestination.retyped(extract.schema(), loading.kinds()),
                extract.available(),
                extract.table(),
                extract.identity());
        try (Metastore metastore = target.site().connect()) {
            TablePlan plan =
                    TablePlan.of(target, keys(retyped, chunkKey), retyped, metastore, run.identity(), run.notes());
            TableLayout fit = TableLayout.of(plan, target, chunkKey, extract, metastore);
            List<String> overruled = HiveFormats.overruled(target.design().settings(), fit.settings());
            if (!overruled.isEmpty()) {
                run.note("The files are written as Hive reads " + plan.name() + ", whatever "
                        + String.join(" or ", overruled) + " says.");
            }
            Layout layout = new Layout(
                    Volume.qualify(fit.directory().toString(), run.conf()),
                    loading.mode(),
                    fit.schema(),
                    fit.settings(),
                    loading.hasManifest(),
                    fit.mappings(),
                    fit.partitioning());
            DirectoryDestination.requireHarmless(layout.target(), layout.mode(), run);
            registrar = new Registrar(target, plan, fit.prefix(), layout, run);
            return layout;
        }
    }

    @Override
    public void beforeWriting(Layout layout, Workspace workspace, List<String> superseded, Run run) throws IOException {
        if (!layout.partitioning().hasLevels()) {
            try (Metastore metastore = target.site().connect()) {
                registrar().admit(metastore, layout, List.of(""), superseded);
            }
        }
    }

    @Override
    public void beforePublishing(Layout layout, List<WrittenFile> files, List<String> superseded, Run run)
            throws IOException {
        List<String> directories =
                files.stream().map(WrittenFile::directory).distinct().toList();
        try (Metastore metastore = target.site().connect()) {
            registrar().admit(metastore, layout, directories, superseded);
            registrar().withdrawStatistics(metastore, layout, directories, superseded);
        }
    }

    @Override
    public void catchUp(Delivery last, Run run) throws IOException {
        if (loading.increment() != null
                && PublishedFiles.of(last, Volume.of(last.output(), run.conf())).areAllThere()) {
            try (Metastore metastore = target.site().connect()) {
                registrar().register(metastore, last);
            }
        }
    }

    @Override
    public void register(Layout layout, Delivery delivery, Run run) throws IOException {
        try (Metastore metastore = target.site().connect()) {
            run.note(registrar().register(metastore, delivery));
        }
    }

    /** Chunks come after the keys that have a fixed value, and before those that the rows decide. */
    private List<HiveColumn> keys(Extract extract, @Nullable String chunkKey) {
        List<HiveColumn> keys = new ArrayList<>();
        target.keys().forEach(key -> keys.add(TablePlan.key(key, target.design(), extract.schema())));
        if (chunkKey != null) {
            if (TablePlan.sourceOf(chunkKey, extract.schema()).isPresent()
                    || keys.stream().anyMatch(key -> key.name().equals(chunkKey))) {
                throw new UsageException("In Hive, " + chunkKey + " is the key that numbers the chunks, so no other"
                        + " column or key can have that name.");
            }
            long fixed =
                    target.keys().stream().takeWhile(key -> key.value() != null).count();
            keys.add((int) fixed, new HiveColumn(chunkKey, "bigint", ""));
        }
        if (!keys.isEmpty() && target.creation() == Creation.ANEW) {
            throw TablePlan.partitionsCannotGiveWay();
        }
        return keys;
    }

    private Registrar registrar() {
        return Objects.requireNonNull(registrar, "The import has not been planned");
    }
}
