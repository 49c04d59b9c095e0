package io.ladle.transfer.merging;

import io.ladle.format.DataFile;
import io.ladle.format.FileSettings;
import io.ladle.format.Formats;
import io.ladle.row.FailureException;
import io.ladle.row.TransientException;
import io.ladle.row.ValueRules;
import io.ladle.store.Volume;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The files of one directory, as they were at one moment.
 *
 * @param manifest present only if it lists every file
 */
record Dataset(Volume volume, Path directory, List<FileStatus> entries, Optional<Manifest> manifest) {
    static Dataset list(Path directory, Configuration conf) throws IOException {
        Volume volume = Volume.of(directory, conf);
        List<FileStatus> entries = visible(volume, directory);
        for (FileStatus entry : entries) {
            if (entry.isDirectory()) {
                throw new FailureException("Cannot merge " + directory + ": it holds the directory "
                        + entry.getPath().getName() + ". Merge one directory of files at a time.");
            }
        }
        Optional<Manifest> manifest =
                entries.size() == 1 && entries.get(0).getPath().equals(directory)
                        ? Optional.empty()
                        : Manifest.read(volume, directory);
        return new Dataset(volume, directory, entries, manifest.filter(found -> {
            Set<String> listed =
                    found.files().stream().map(Manifest.Entry::name).collect(Collectors.toSet());
            return entries.stream()
                    .allMatch(entry -> listed.contains(entry.getPath().getName()));
        }));
    }

    /** The manifest knows how the files were written, so it wins over what was asked. */
    FileSettings settings(FileSettings asked) {
        if (manifest.isEmpty()) {
            return asked;
        }
        Map<String, String> options = new HashMap<>(asked.options());
        options.putAll(manifest.get().options());
        ValueRules rules =
                new ValueRules(ZoneId.of(manifest.get().zone()), asked.rules().allowedLosses());
        return new FileSettings(manifest.get().format(), options, rules, asked.conventions());
    }

    /** Those that have any bytes, each in the format that its first ones show. */
    List<SourceFile> files(FileSettings asked) throws IOException {
        FileSettings settings = settings(asked);
        List<SourceFile> files = new ArrayList<>();
        for (FileStatus entry : entries) {
            if (entry.getLen() > 0) {
                DataFile data = new DataFile(volume.fileSystem(), entry.getPath(), entry.getLen());
                files.add(new SourceFile(
                        data, settings.withFormat(Formats.of(data).name())));
            }
        }
        return files;
    }

    /** Publishing over a directory that another run has changed would bring rows back, or drop that run's. */
    void requireUnchanged() throws IOException {
        if (!signatures(visible(volume, directory)).equals(signatures(entries))) {
            throw new TransientException(
                    "Another run changed " + directory + " during the merge, so this one" + " published nothing.");
        }
    }

    private static List<FileStatus> visible(Volume volume, Path directory) throws IOException {
        return volume.list(directory).stream()
                .filter(entry -> !Volume.isHidden(entry.getPath()))
                .toList();
    }

    private static List<String> signatures(List<FileStatus> files) {
        return files.stream()
                .map(file -> file.getPath().getName() + " " + file.getLen() + " " + file.getModificationTime())
                .toList();
    }
}
