package io.ladle.transfer.importing;

import io.ladle.row.FailureException;
import io.ladle.state.Delivery;
import io.ladle.store.Journal;
import io.ladle.store.Volume;
import io.ladle.store.Workspace;
import io.ladle.transfer.dataset.Layout;
import io.ladle.transfer.dataset.Manifest;
import io.ladle.transfer.dataset.write.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Works out each new file's name, what it displaces, and the manifest and {@code _SUCCESS} that go with it. */
final class Arrangement {
    private static final String SUCCESS = "_SUCCESS";
    private static final Pattern NUMBERED = Pattern.compile("part-[mr]-(\\d{1,9})(?:\\..*)?");

    private final Volume volume;
    private final Layout layout;
    private final @Nullable Manifest manifest;
    private final List<String> superseded;
    private final List<String> removals = new ArrayList<>();
    private final Map<String, String> additions = new LinkedHashMap<>();
    private final List<Delivery.File> published = new ArrayList<>();

    Arrangement(Volume volume, Layout layout, @Nullable Manifest manifest, List<String> superseded) {
        this.volume = volume;
        this.layout = layout;
        this.manifest = manifest;
        this.superseded = superseded;
    }

    /** @param source the directory that holds the files; the manifests and markers are written there too */
    Journal.Renames place(List<WrittenFile> files, Path source) throws IOException {
        Map<String, List<WrittenFile>> byDirectory = files.stream()
                .collect(Collectors.groupingBy(WrittenFile::directory, TreeMap::new, Collectors.toList()));
        // _SUCCESS goes first and comes last, so that it never marks a mixture.
        removals.add(SUCCESS);
        byDirectory.keySet().stream()
                .filter(directory -> !directory.isEmpty())
                .forEach(directory -> removals.add(within(directory, SUCCESS)));
        removals.addAll(superseded);
        // A directory that only loses files would keep a manifest that lists them.
        superseded.stream()
                .map(name -> name.substring(0, Math.max(0, name.lastIndexOf('/'))))
                .filter(directory -> !directory.isEmpty() && !byDirectory.containsKey(directory))
                .forEach(directory -> removals.add(within(directory, Manifest.FILE_NAME)));
        for (Map.Entry<String, List<WrittenFile>> directory : byDirectory.entrySet()) {
            fill(directory.getKey(), directory.getValue(), source);
        }
        add(SUCCESS, new byte[0], source);
        return new Journal.Renames(removals.stream().distinct().toList(), additions);
    }

    List<Delivery.File> published() {
        return published;
    }

    private void fill(String directory, List<WrittenFile> files, Path source) throws IOException {
        Path place = Journal.child(layout.target(), directory);
        List<String> staying = new ArrayList<>();
        for (FileStatus entry : volume.list(place)) {
            String name = entry.getPath().getName();
            if (Workspace.isMachinery(entry.getPath())) {
                continue;
            }
            if (layout.mode() == Layout.WriteMode.REPLACE) {
                removals.add(within(directory, name));
            } else if (!Volume.isHidden(entry.getPath()) && !superseded.contains(within(directory, name))) {
                staying.add(name);
            }
        }

        int number = staying.stream().mapToInt(Arrangement::numberOf).max().orElse(-1) + 1;
        List<Manifest.Entry> entries = new ArrayList<>();
        for (WrittenFile file : files) {
            String name = String.format(Locale.ROOT, "part-m-%05d", number++)
                    + layout.format().extension(layout.settings());
            FileStatus found =
                    volume.status(new Path(source, file.name())).orElseThrow(() -> Journal.superseded(place));
            if (found.getLen() != file.bytes()) {
                throw new FailureException("Wrote " + file.bytes() + " bytes for " + name + " but found "
                        + found.getLen() + ", so nothing was published.");
            }
            additions.put(file.name(), within(directory, name));
            entries.add(new Manifest.Entry(name, file.rows(), file.bytes()));
            published.add(
                    new Delivery.File(within(directory, name), file.rows(), file.bytes(), found.getModificationTime()));
        }

        Optional<Manifest> described = describe(place, staying, entries);
        if (described.isPresent()) {
            removals.add(within(directory, Manifest.FILE_NAME));
            add(within(directory, Manifest.FILE_NAME), described.get().toJson(), source);
        } else if (staying.isEmpty()) {
            removals.add(within(directory, Manifest.FILE_NAME));
        }
        if (!directory.isEmpty()) {
            add(within(directory, SUCCESS), new byte[0], source);
        }
    }

    /** A directory of other programs' files gets no manifest, which would speak for them too. */
    private Optional<Manifest> describe(Path place, List<String> staying, List<Manifest.Entry> entries)
            throws IOException {
        if (manifest == null) {
            return Optional.empty();
        }
        Manifest added = manifest.withFiles(entries);
        return staying.isEmpty()
                ? Optional.of(added)
                : Manifest.read(volume, place)
                        .map(earlier -> earlier.keeping(staying).plus(added));
    }

    private void add(String name, byte[] content, Path source) throws IOException {
        String draft = "_" + additions.size();
        volume.write(new Path(source, draft), content);
        additions.put(draft, name);
    }

    private static int numberOf(String name) {
        Matcher matcher = NUMBERED.matcher(name);
        return matcher.matches() ? Integer.parseInt(matcher.group(1)) : -1;
    }

    private static String within(String directory, String name) {
        return directory.isEmpty() ? name : directory + "/" + name;
    }
}
