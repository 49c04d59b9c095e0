package io.ladle.transfer.dataset.write;

import io.ladle.format.DataFile;
import io.ladle.format.FileWriter;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.store.Digests;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Writes rows of one partition into drafts, starting a new file whenever one has grown large. */
public final class RollingWriter implements RowWriter {
    private final WriteSpec spec;
    private final String series;
    private final String partition;
    private final Configuration conf;
    private final Volume volume;
    private final List<WrittenFile> files = new ArrayList<>();
    private final Map<String, Long> tallies = new TreeMap<>();
    private @Nullable OpenFile open;

    private record OpenFile(Drafts.Draft draft, FileWriter writer) {}

    /**
     * @param series tells these files from the run's others
     * @param partition relative to the target
     */
    public RollingWriter(WriteSpec spec, String series, String partition, Configuration conf) throws IOException {
        this.spec = spec;
        this.series = series;
        this.partition = partition;
        this.conf = conf;
        this.volume = Volume.of(spec.drafts().directory(), conf);
    }

    /** An empty file, which shows the types that a layout's files will have, whatever conventions produce them. */
    public static DataFile sample(Layout layout, Drafts drafts, Configuration conf) throws IOException {
        WriteSpec spec = new WriteSpec(layout, drafts.readable(), Long.MAX_VALUE);
        try (RollingWriter writer = new RollingWriter(spec, "sample-" + Digests.unique(), "", conf)) {
            writer.finish();
            return drafts.data(writer.files.get(0), writer.volume);
        }
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        OpenFile file = current();
        file.writer().write(batch);
        if (file.draft().stream().getPos() >= spec.largestFile()) {
            complete(file);
        }
    }

    /** Even with no rows there is a file, which tells readers the columns. */
    @Override
    public long finish() throws IOException {
        if (open != null || files.isEmpty()) {
            complete(current());
        }
        return files.stream().mapToLong(WrittenFile::rows).sum();
    }

    /** The finished files. */
    public WriteResult result(long rowsRead) {
        return new WriteResult(rowsRead, List.copyOf(files), tallies);
    }

    @Override
    public void close() throws IOException {
        if (open != null) {
            open.writer().close();
        }
    }

    private OpenFile current() throws IOException {
        if (open == null) {
            Layout layout = spec.layout();
            String number = StringUtils.leftPad(Integer.toString(files.size()), 4, '0');
            String name = series + "-" + number + layout.format().extension(layout.settings());
            Drafts.Draft draft = spec.drafts().create(name, partition, volume);
            open = new OpenFile(
                    draft, layout.format().create(draft.stream(), layout.schema(), layout.settings(), conf));
        }
        return open;
    }

    private void complete(OpenFile file) throws IOException {
        long rows = file.writer().finish();
        file.writer().close();
        open = null;
        file.writer().tallies().forEach((what, count) -> tallies.merge(what, count, Long::sum));
        files.add(file.draft().finished(rows));
    }
}
