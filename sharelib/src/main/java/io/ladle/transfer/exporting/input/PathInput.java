package io.ladle.transfer.exporting.input;

import io.ladle.format.FileSettings;
import io.ladle.hive.PartitionNames;
import io.ladle.row.FailureException;
import io.ladle.row.TransientException;
import io.ladle.row.ValueRules;
import io.ladle.store.Journal;
import io.ladle.store.Volume;
import io.ladle.transfer.Run;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The visible files at or beneath a path or a pattern.
 *
 * @param asked what the flags say; a directory's manifest fills in the rest
 * @param zone the zone that the user named, if any
 */
public record PathInput(Path location, FileSettings asked, Optional<ZoneId> zone) implements InputSource {

    private static final String SUCCESS = "_SUCCESS";
    private static final String CHUNK = "chunk";
    private static final Pattern NUMBERED = Pattern.compile("=(\\d+)(?=/|$)");
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    /** A directory, with the values that the directories down to it stand for. */
    private record Folder(Path path, List<FileStatus> entries, List<InputFile.Constant> constants) {}

    @Override
    public Input find(Run run) throws IOException {
        Volume volume = Volume.of(location, run.conf());
        Optional<FileStatus> literal = volume.status(location);
        List<FileStatus> roots = literal.isPresent() ? List.of(literal.get()) : matches(volume);
        if (roots.isEmpty()) {
            throw new FailureException("There is nothing to export at " + location + ".");
        }
        List<InputFile> files = new ArrayList<>();
        Map<Path, List<FileStatus>> looseFiles = new LinkedHashMap<>();
        for (FileStatus root : roots) {
            if (root.isDirectory()) {
                walk(
                        run,
                        volume,
                        root.getPath(),
                        literal.isPresent() ? List.of() : matchedValues(root.getPath()),
                        files);
            } else {
                looseFiles
                        .computeIfAbsent(root.getPath().getParent(), parent -> new ArrayList<>())
                        .add(root);
            }
        }
        for (Map.Entry<Path, List<FileStatus>> group : looseFiles.entrySet()) {
            refuseIfPending(volume, group.getKey());
            List<InputFile.Constant> constants = literal.isPresent() ? List.of() : matchedValues(group.getKey());
            files.addAll(describe(volume, new Folder(group.getKey(), group.getValue(), constants), remark -> {}));
        }
        if (literal.isEmpty()) {
            refuseIfPending(volume, fixedPart());
        }
        boolean vouchedFor =
                files.isEmpty() && volume.exists(new Path(roots.get(0).getPath(), SUCCESS));
        return new Input(location, files, vouchedFor ? Input.Completeness.VOUCHED_FOR : Input.Completeness.UNKNOWN);
    }

    /** A wildcard matches no hidden name, at any depth. */
    private List<FileStatus> matches(Volume volume) throws IOException {
        FileStatus[] found = volume.fileSystem().globStatus(location);
        return found == null
                ? List.of()
                : Arrays.stream(found)
                        .filter(match -> matchedPart(match.getPath()).stream().noneMatch(Volume::isHidden))
                        .sorted(Comparator.comparing(FileStatus::getPath, PathInput::compare))
                        .toList();
    }

    /** The deepest directory of the pattern that has no wildcard in it. */
    private Path fixedPart() {
        Path fixed = location;
        while (WILDCARD.matcher(fixed.toUri().getPath()).find()) {
            fixed = fixed.getParent();
        }
        return fixed;
    }

    private List<Path> matchedPart(Path match) {
        List<Path> steps = new ArrayList<>();
        for (Path step = match; step.depth() > fixedPart().depth(); step = step.getParent()) {
            steps.add(0, step);
        }
        return steps;
    }

    /** Sqoop takes no values from a pattern's directories, so a table that lacks their columns is in order. */
    private List<InputFile.Constant> matchedValues(Path directory) {
        return matchedPart(directory).stream()
                .flatMap(step -> value(step, InputFile.Need.OPTIONAL).stream())
                .toList();
    }

    private void walk(Run run, Volume volume, Path directory, List<InputFile.Constant> constants, List<InputFile> files)
            throws IOException {
        List<FileStatus> entries = volume.list(directory);
        if (entries.stream().anyMatch(entry -> entry.getPath().getName().equals(Journal.PENDING))) {
            throw halfPublished(directory);
        }
        List<FileStatus> visible = entries.stream()
                .filter(entry -> !Volume.isHidden(entry.getPath()))
                .sorted(Comparator.comparing(FileStatus::getPath, PathInput::compare))
                .toList();
        List<FileStatus> own = visible.stream().filter(FileStatus::isFile).toList();
        files.addAll(describe(volume, new Folder(directory, own, constants), run::note));
        for (FileStatus entry : visible) {
            if (entry.isDirectory()) {
                List<InputFile.Constant> deeper = new ArrayList<>(constants);
                value(entry.getPath(), InputFile.Need.REQUIRED).ifPresent(deeper::add);
                walk(run, volume, entry.getPath(), deeper, files);
            }
        }
    }

    /** By name, except that {@code chunk=10} comes after {@code chunk=9}. */
    private static int compare(Path one, Path other) {
        return padded(one.toUri().getPath()).compareTo(padded(other.toUri().getPath()));
    }

    /** A path or a partition's name, in a form that sorts numbers by their value. */
    public static String padded(String text) {
        return text.indexOf('=') < 0
                ? text
                : NUMBERED.matcher(text).replaceAll(number -> "=" + StringUtils.leftPad(number.group(1), 20, '0'));
    }

    private static Optional<InputFile.Constant> value(Path directory, InputFile.Need need) {
        String[] parts = directory.getName().split("=", 2);
        if (parts.length < 2 || parts[0].isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new InputFile.Constant(
                PartitionNames.unescape(parts[0]),
                parts[1].equals(PartitionNames.NULL) ? null : PartitionNames.unescape(parts[1]),
                parts[0].equals(CHUNK) ? InputFile.Need.OPTIONAL : need));
    }

    private List<InputFile> describe(Volume volume, Folder folder, Consumer<String> notes) throws IOException {
        Optional<Manifest> manifest = Manifest.read(volume, folder.path());
        Map<String, Long> listed = new HashMap<>();
        manifest.ifPresent(found -> found.files().forEach(entry -> listed.put(entry.name(), entry.rows())));
        Set<String> present = folder.entries().stream()
                .map(entry -> entry.getPath().getName())
                .collect(Collectors.toSet());
        boolean exact = present.equals(listed.keySet());
        if (manifest.isPresent() && !exact) {
            notes.accept("The manifest in " + folder.path()
                    + " lists other files than are there, so its counts are not checked.");
        }
        List<InputFile> files = new ArrayList<>();
        for (FileStatus entry : folder.entries()) {
            Long rows = listed.get(entry.getPath().getName());
            files.add(new InputFile(
                    entry.getPath(),
                    entry.getLen(),
                    entry.getModificationTime(),
                    rows == null ? asked : settings(manifest.orElseThrow()),
                    rows == null ? List.of() : manifest.orElseThrow().schema().names(),
                    List.copyOf(folder.constants()),
                    exact && rows != null ? rows : InputFile.UNCOUNTED));
        }
        return files;
    }

    private FileSettings settings(Manifest manifest) {
        Map<String, String> options = new HashMap<>(manifest.options());
        options.putAll(asked.options());
        ValueRules rules = new ValueRules(
                zone.orElseGet(() -> ZoneId.of(manifest.zone())), asked.rules().allowedLosses());
        return new FileSettings(manifest.format(), options, rules, asked.conventions());
    }

    /** Refuses a directory that an import is publishing into. */
    public static void refuseIfPending(Volume volume, Path directory) throws IOException {
        if (volume.exists(new Path(directory, Journal.PENDING))) {
            throw halfPublished(directory);
        }
    }

    private static TransientException halfPublished(Path directory) {
        return new TransientException("An import is half way through publishing into " + directory
                + ". Try again once it has finished. If it died, the next import into that directory completes it.");
    }
}
