package io.ladle.transfer.dataset.write;

import io.ladle.format.FileWriter;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes one attempt's rows into a workspace, starting a new file whenever one has grown large. */
final class RollingWriter implements RowWriter {
    private final Layout layout;
    private final Path prefix;
    private final long largestFile;
    private final Configuration conf;
    private final Volume volume;
    private final List<WrittenFile> files = new ArrayList<>();
    private final Map<String, Long> tallies = new TreeMap<>();
    private @Nullable OpenFile open;

    private record OpenFile(Path path, FSDataOutputStream stream, FileWriter writer) {}

    /** @param prefix the files' path, up to their number */
    RollingWriter(Layout layout, Path prefix, long largestFile, Configuration conf) throws IOException {
        this.layout = layout;
        this.prefix = prefix;
        this.largestFile = largestFile;
        this.conf = conf;
        this.volume = Volume.of(prefix, conf);
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        OpenFile file = current();
        file.writer().write(batch);
        if (file.stream().getPos() >= largestFile) {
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

    /** The finished files, with no count of rows read. */
    WriteResult output(String directory) {
        return new WriteResult(
                0,
                files.stream()
                        .map(file -> new WrittenFile(file.name(), directory, file.rows(), file.bytes()))
                        .toList(),
                tallies);
    }

    @Override
    public void close() throws IOException {
        if (open != null) {
            open.writer().close();
        }
    }

    private OpenFile current() throws IOException {
        if (open == null) {
            Path path = prefix.suffix("-" + files.size());
            FSDataOutputStream stream = volume.create(path);
            open = new OpenFile(path, stream, layout.format().create(stream, layout.schema(), layout.settings(), conf));
        }
        return open;
    }

    private void complete(OpenFile file) throws IOException {
        long rows = file.writer().finish();
        file.writer().close();
        open = null;
        file.writer().tallies().forEach((what, count) -> tallies.merge(what, count, Long::sum));
        files.add(new WrittenFile(file.path().getName(), "", rows, file.stream().getPos()));
    }
}
