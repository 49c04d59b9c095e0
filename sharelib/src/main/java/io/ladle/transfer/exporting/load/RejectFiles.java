package io.ladle.transfer.exporting.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import io.ladle.transfer.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Tells the user of the rows that were left out: in a directory if there is one, else the first few as remarks. */
public final class RejectFiles {
    private static final String ROWS = "rows.txt";

    /** Hidden, so that the directory can be exported once its rows are mended. */
    private static final String REASONS = "_reasons.jsonl";

    private static final int VERSION = 1;
    private static final int ROWS_PER_PASS = 10_000;
    private static final int ROWS_IN_REMARKS = 5;

    private RejectFiles() {}

    /** Replaces what an earlier attempt left in the directory. */
    public static void write(Rejects rejects, Path directory, Configuration conf) throws IOException {
        Volume volume = Volume.of(directory, conf);
        volume.delete(directory);
        volume.makeDirectories(directory);
        List<Reject> all = rejects.list();
        try (OutputStream rows = volume.create(new Path(directory, ROWS));
                OutputStream reasons = volume.create(new Path(directory, REASONS))) {
            for (int start = 0; start < all.size(); start += ROWS_PER_PASS) {
                List<Reject> some = all.subList(start, Math.min(all.size(), start + ROWS_PER_PASS));
                Iterator<Locator.Found> found = locate(rejects, some);
                for (Reject reject : some) {
                    Locator.Found row = found.next();
                    rows.write(row.content());
                    rows.write('\n');
                    ObjectNode reason = Json.document(VERSION)
                            .put("file", row.source())
                            .put("place", row.place())
                            .put("column", reject.refusal().column())
                            .put("reason", reject.refusal().reason());
                    reasons.write((reason + "\n").getBytes(UTF_8));
                }
            }
        }
        volume.sync(new Path(directory, ROWS));
        volume.sync(new Path(directory, REASONS));
    }

    public static void remark(Rejects rejects, Run run) throws IOException {
        List<Reject> first = rejects.list().stream().limit(ROWS_IN_REMARKS).toList();
        Iterator<Locator.Found> found = locate(rejects, first);
        first.forEach(reject -> run.note("Left out " + Rejects.sentence(found.next(), reject.refusal())));
    }

    private static Iterator<Locator.Found> locate(Rejects rejects, List<Reject> some) throws IOException {
        return rejects.locator()
                .locate(some.stream().map(Reject::ordinal).toList())
                .iterator();
    }
}
