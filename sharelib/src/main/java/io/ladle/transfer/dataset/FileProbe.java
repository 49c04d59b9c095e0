package io.ladle.transfer.dataset;

import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.Format;
import io.ladle.format.Formats;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.row.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Tries a schema on the first records of a file that does not name its columns. */
public final class FileProbe {
    /** Sqoop leaves delimiters in values unquoted, so a few bad records say nothing of the schema. */
    private static final int ENOUGH_BAD_RECORDS = 1000;

    private static final String USUAL_DELIMITERS = ",\t|\u0001";

    private static final class Enough extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private FileProbe() {}

    /** One column of text reads any line. This tells whether all that were tried are cut alike by a usual delimiter. */
    public static boolean hasSeveralFields(DataFile file, Schema schema, FileSettings settings) throws IOException {
        if (schema.width() > 1 || schema.column(0).kind() != Kind.TEXT) {
            return false;
        }
        RowBatch lines = new RowBatch(schema);
        try (RowReader reader = Formats.named(settings.format())
                .open(file, FileRange.whole(file), schema, settings, (position, column, reason) -> {})) {
            reader.read(lines);
        }
        return USUAL_DELIMITERS.chars().anyMatch(delimiter -> {
            Set<Integer> counts = IntStream.range(0, lines.size())
                    .mapToObj(row -> lines.isNull(row, 0)
                            ? 0
                            : StringUtils.countMatches(Values.text(lines, row, 0), (char) delimiter))
                    .collect(Collectors.toSet());
            return counts.size() == 1 && !counts.contains(0);
        });
    }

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
