package io.ladle.transfer.exporting.load;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.transfer.Report;
import io.ladle.transfer.exporting.input.MappedFile;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The counts of a load.
 *
 * @param written by the database's count
 * @param records what was read of each file, by the file's index
 * @param dropped rows that a loading program left out, without saying which
 * @param whyDropped what it did say
 */
public record Loaded(
        long written, Map<Integer, FileTally> records, List<Reject> rejects, long dropped, String whyDropped)
        implements Serializable {
    public static Loaded sum(List<Loaded> loads) {
        Map<Integer, FileTally> records = new HashMap<>();
        loads.forEach(load -> load.records().forEach((file, tally) -> records.merge(file, tally, FileTally::plus)));
        return new Loaded(
                loads.stream().mapToLong(Loaded::written).sum(),
                records,
                loads.stream().flatMap(load -> load.rejects().stream()).toList(),
                loads.stream().mapToLong(Loaded::dropped).sum(),
                loads.stream()
                        .map(Loaded::whyDropped)
                        .filter(why -> !why.isEmpty())
                        .findFirst()
                        .orElse(""));
    }

    public long read() {
        return records.values().stream().mapToLong(FileTally::records).sum();
    }

    /** Checks that every record was written or is accounted for, and that each file is what its manifest says. */
    public void verify(List<MappedFile> files) {
        if (read() != written + rejects.size() + dropped) {
            throw new FailureException(
                    ErrorCode.COUNT_MISMATCH,
                    Report.count(read(), "row") + " were read and " + (rejects.size() + dropped)
                            + " set aside, but the database counted " + written + ". The target is unchanged.");
        }
        for (MappedFile file : files) {
            FileTally found = records.getOrDefault(file.index(), FileTally.NONE);
            file.file().member().verify(found.records(), found.checksum());
        }
    }
}
