package io.ladle.transfer.dataset;

import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.Format;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tries a schema on the first records of a file that does not name its columns. */
public final class FileProbe {
    /** Sqoop leaves delimiters in values unquoted, so a few bad records say nothing of the schema. */
    private static final int ENOUGH_BAD_RECORDS = 1000;

    private static final class Enough extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private FileProbe() {}

    /** What is wrong with the first bad record, if most of those that were tried are bad. */
    public static Optional<String> whyUnfit(Format format, DataFile file, Schema schema, FileSettings settings)
            throws IOException {
        List<String> problems = new ArrayList<>();
        RowBatch good = new RowBatch(schema);
        try (RowReader reader =
                format.open(file, FileRange.whole(file), schema, settings, (position, column, reason) -> {
                    problems.add(reason);
                    if (problems.size() >= ENOUGH_BAD_RECORDS && problems.size() > good.size()) {
                        throw new Enough();
                    }
                })) {
            reader.read(good);
        } catch (Enough e) {
            return Optional.of(problems.get(0));
        } catch (FailureException e) {
            return Optional.of(e.getMessage());
        }
        return problems.size() > good.size() ? Optional.of(problems.get(0)) : Optional.empty();
    }
}
