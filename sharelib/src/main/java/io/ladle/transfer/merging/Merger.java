package io.ladle.transfer.merging;

import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.write.Drafts;
import io.ladle.transfer.dataset.write.RollingWriter;
import io.ladle.transfer.dataset.write.WriteResult;
import io.ladle.transfer.dataset.write.WriteSpec;
import io.ladle.transfer.task.Job;
import io.ladle.transfer.task.Task;
import io.ladle.transfer.task.TaskContext;
import io.ladle.transfer.task.ThreadRunner;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileUtil;

/** Works out which rows outlive a merge, and writes them into a private directory. Closing it drops its local files. */
final class Merger implements Closeable {
    /** The property for the bytes of keys that a merge holds in memory. */
    static final String KEY_MEMORY = "ladle.merge.memory.bytes";

    private static final long FILE_BYTES = 256 << 20;
    private static final long MOST_KEY_MEMORY = 1 << 29;

    /** @param newer each with all its rows */
    record Outcome(List<Survivors> older, List<Survivors> newer) {
        long replaced() {
            return older.stream().mapToLong(file -> file.rows() - file.count()).sum();
        }
    }

    private final Run run;
    private final Schema schema;
    private final Schema key;
    private final java.nio.file.Path scratch;

    Merger(Run run, Schema schema, List<String> key) throws IOException {
        this.run = run;
        this.schema = schema;
        this.key = schema.select(key);
        scratch = Files.createTempDirectory("ladle-merge");
    }

    Outcome compare(List<SourceFile> older, List<SourceFile> newer) throws IOException {
        FileKeys oldKeys = new FileKeys(older, schema, key, FileKeys.NullKeys.PASS_OVER, run.cancellation());
        FileKeys newKeys = new FileKeys(newer, schema, key, FileKeys.NullKeys.REFUSE, run.cancellation());
        long memory = run.conf().getLongBytes(KEY_MEMORY, Runtime.getRuntime().maxMemory() / 8);
        KeySpill[] replaced = new KeySpill[older.size()];
        byte[] noKey = {};
        new HashJoin(Math.min(memory, MOST_KEY_MEMORY), scratch, run.cancellation())
                .findReplaced(newKeys, oldKeys, place -> {
                    int file = FileKeys.fileOf(place);
                    if (replaced[file] == null) {
                        replaced[file] = new KeySpill(scratch);
                    }
                    replaced[file].add(FileKeys.rowOf(place), noKey, 0);
                });
        return new Outcome(
                IntStream.range(0, older.size())
                        .mapToObj(file -> new Survivors(older.get(file), oldKeys.rowsOf(file), replaced[file]))
                        .toList(),
                IntStream.range(0, newer.size())
                        .mapToObj(file -> new Survivors(newer.get(file), newKeys.rowsOf(file), null))
                        .toList());
    }

    /** Writes at least one file, joining small ones. An explicit {@code -m} caps their number. */
    WriteResult write(List<Survivors> sources, Layout layout, Drafts drafts) throws IOException {
        List<Task<WriteResult>> tasks = new ArrayList<>();
        for (List<Survivors> group : group(sources)) {
            String series = "merged-" + tasks.size();
            tasks.add(context -> writeFile(group, new WriteSpec(layout, drafts, Long.MAX_VALUE), series, context));
        }
        WriteResult output = WriteResult.sum(new ThreadRunner(run).run(new Job<>("merge", tasks, null, List.of())));
        if (output.rowsWritten() != output.rowsRead()) {
            throw new FailureException("The merge kept " + output.rowsRead() + " rows but wrote " + output.rowsWritten()
                    + ", so nothing was published.");
        }
        return output;
    }

    @Override
    public void close() {
        FileUtil.fullyDelete(scratch.toFile());
    }

    private List<List<Survivors>> group(List<Survivors> sources) {
        long total =
                sources.stream().mapToLong(each -> each.file().data().length()).sum();
        int most = Objects.requireNonNullElse(run.execution().mappers(), Integer.MAX_VALUE);
        long count = Math.min(most, Math.max(new ThreadRunner(run).tasksFor(total), total / FILE_BYTES));
        Map<Long, List<Survivors>> groups = new HashMap<>();
        long before = 0;
        for (Survivors source : sources) {
            long length = source.file().data().length();
            groups.computeIfAbsent((before + length / 2) / (total / count + 1), any -> new ArrayList<>())
                    .add(source);
            before += length;
        }
        return groups.isEmpty()
                ? List.of(List.of())
                : groups.keySet().stream().sorted().map(groups::get).toList();
    }

    private WriteResult writeFile(List<Survivors> group, WriteSpec spec, String series, TaskContext context)
            throws IOException {
        try (RollingWriter writer = new RollingWriter(spec, series, "", run.conf())) {
            for (Survivors source : group) {
                source.copyTo(writer, schema, context);
            }
            writer.finish();
            return writer.result(group.stream().mapToLong(Survivors::count).sum());
        }
    }
}
