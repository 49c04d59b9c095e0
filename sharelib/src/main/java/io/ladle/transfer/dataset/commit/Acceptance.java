package io.ladle.transfer.dataset.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.store.Json;
import io.ladle.store.Volume;
import io.ladle.transfer.Cancellation;
import io.ladle.transfer.Report;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.DatasetFile;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.RangeChecksum;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Makes the manifests at and beneath a directory say what is there now, after files were deleted or edited by hand. */
public record Acceptance(Path directory, Configuration conf, Cancellation cancellation) {
    public Report accept() throws IOException {
        return report("Accepted", walk(directory, Mode.AMEND));
    }

    public Report dryRun() throws IOException {
        return report("Would accept", walk(directory, Mode.LOOK));
    }

    private enum Mode {
        AMEND,
        LOOK
    }

    /** @return what differs, by file */
    private Map<Path, String> walk(Path folder, Mode mode) throws IOException {
        Volume volume = Volume.of(folder, conf);
        if (volume.status(folder).filter(FileStatus::isDirectory).isEmpty()) {
            throw new FailureException(ErrorCode.INPUT_MISSING, "There is no directory " + folder + ".");
        }
        if (mode == Mode.AMEND) {
            PendingCommits.recover(volume, folder, OnLostUpload.GO_ON);
        } else {
            Dataset.requireSettled(volume, folder);
        }
        Dataset dataset = Dataset.list(volume, folder);
        Map<Path, String> differences = new TreeMap<>();
        dataset.missing().forEach(entry -> differences.put(Volume.child(folder, entry.name()), "deleted"));
        List<Manifest.Entry> files = new ArrayList<>();
        for (DatasetFile file : dataset.files()) {
            cancellation.check();
            Manifest.Entry listed = file.listed();
            if (listed != null) {
                files.add(asItIs(file.data(volume), listed));
                if (!files.get(files.size() - 1).equals(listed)) {
                    differences.put(file.path(), "changed");
                }
            }
        }
        if (!differences.isEmpty() && mode == Mode.AMEND) {
            amend(dataset, files);
        }
        for (Path inner : dataset.subdirectories()) {
            differences.putAll(walk(inner, mode));
        }
        return differences;
    }

    private static Manifest.Entry asItIs(DataFile file, Manifest.Entry listed) throws IOException {
        int checksum = new RangeChecksum(file, FileRange.whole(file)).finish();
        Integer expected = listed.checksum();
        return file.length() == listed.bytes() && (expected == null || expected == checksum)
                ? listed
                : new Manifest.Entry(listed.name(), Manifest.UNCOUNTED, file.length(), checksum, listed.commit());
    }

    private void amend(Dataset dataset, List<Manifest.Entry> files) throws IOException {
        Workspace workspace = Workspace.create(dataset.volume(), dataset.directory(), null);
        Optional<Manifest> amended = dataset.manifest().map(manifest -> manifest.next(files));
        try {
            workspace.commit(List.of(), new Workspace.Turn() {
                @Override
                public FileChanges arrange() {
                    return new FileChanges(List.of(), Map.of(), Map.of("", amended), List.of());
                }

                @Override
                public void beforeCommit(Path evidence) throws IOException {
                    Dataset.requireSignature(dataset.volume(), dataset.directory(), dataset.signature());
                }
            });
        } finally {
            DirectoryCommit.abandon(workspace);
        }
    }

    private Report report(String verb, Map<Path, String> differences) {
        ObjectNode data = Json.object()
                .put("output", directory.toString())
                .put("deleted", Collections.frequency(differences.values(), "deleted"))
                .put("changed", Collections.frequency(differences.values(), "changed"));
        if (differences.isEmpty()) {
            return new Report("No file in " + directory + " differs from its manifest.", data);
        }
        StringBuilder text = new StringBuilder(verb + " " + directory + " as it is:");
        differences.forEach(
                (file, how) -> text.append("\n  ").append(how).append("  ").append(file));
        return new Report(text.toString(), data);
    }
}
