package io.ladle.transfer.dataset.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import io.ladle.store.Upload;
import io.ladle.store.Uploads;
import io.ladle.store.Volume;
import io.ladle.transfer.Errors;
import io.ladle.transfer.dataset.Dataset;
import io.ladle.transfer.dataset.Manifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a commit does on an object store. Paths are relative to the target.
 *
 * @param removals files, and then the directories that they leave empty
 * @param manifests the directories whose manifest changes
 * @param completed the directories that get {@code _SUCCESS}
 */
record UploadJournal(List<Addition> additions, List<String> removals, List<String> manifests, List<String> completed) {
    static final UploadJournal CANCELLED = new UploadJournal(List.of(), List.of(), List.of(), List.of());

    private static final Logger LOG = LoggerFactory.getLogger(UploadJournal.class);
    private static final int VERSION = 1;
    private static final int REQUESTS_AT_ONCE = 16;

    /**
     * A manifest is published under a name of its commit's own, and {@code _ladle.json} is a copy of that. So a run
     * that wakes late and overwrites the copy can see that it has, and can mend it.
     */
    private static final String ORIGINAL = "_ladle_manifest_";

    /**
     * @param draft its name among the workspace's files
     * @param upload the id of the upload that holds its bytes; null if the draft does
     */
    record Addition(String path, String draft, @Nullable String upload, List<String> parts) {}

    private interface Request<T> {
        void send(T item) throws IOException;
    }

    /** Writes the manifests into the workspace. */
    static UploadJournal prepare(FileChanges changes, UploadWorkspace workspace) throws IOException {
        Volume volume = workspace.volume();
        List<Addition> additions = new ArrayList<>();
        changes.additions().forEach((path, file) -> {
            Upload upload = file.upload();
            additions.add(
                    upload == null
                            ? new Addition(path, file.name(), null, List.of())
                            : new Addition(path, file.name(), upload.id(), upload.parts()));
        });
        Set<String> removals = new LinkedHashSet<>();
        for (String removal : changes.removals()) {
            addTree(volume, workspace.target(), removal, removals);
        }
        for (Map.Entry<String, Optional<Manifest>> manifest :
                changes.manifests().entrySet()) {
            for (Path original : originals(volume, Volume.child(workspace.target(), manifest.getKey()))) {
                removals.add(FileChanges.within(manifest.getKey(), original.getName()));
            }
            if (manifest.getValue().isPresent()) {
                String draft = "_" + additions.size();
                volume.overwrite(
                        new Path(workspace.drafts().directory(), draft),
                        manifest.getValue().get().toJson());
                String path = FileChanges.within(manifest.getKey(), ORIGINAL + workspace.stamp());
                additions.add(new Addition(path, draft, null, List.of()));
            }
        }
        return new UploadJournal(
                additions,
                List.copyOf(removals),
                List.copyOf(changes.manifests().keySet()),
                changes.completed());
    }

    /**
     * New files come before old ones go, so that nothing is deleted while a new one may yet prove lost.
     *
     * @return false if one has, and the directory is as it was before
     */
    boolean apply(UploadWorkspace workspace) throws IOException {
        Volume volume = workspace.volume();
        Path target = workspace.target();
        forEach(completed, directory -> volume.delete(marker(target, directory)));
        Queue<Addition> lost = new ConcurrentLinkedQueue<>();
        forEach(additions, addition -> {
            if (!add(addition, workspace)) {
                lost.add(addition);
            }
        });
        if (!lost.isEmpty() && !workspace.hasTurn()) {
            restoreMarkersTakenTooLate(volume, target);
            return true;
        }
        lost.forEach(addition -> LOG.warn("{} was committed to {}, and is lost", addition.path(), target));
        // Of an append, a consumer may have taken the lost file, so only a replacement can be undone.
        if (replacesRows()) {
            Optional<Boolean> goesOn = workspace.agreeToGoOn(lost.isEmpty());
            if (goesOn.isEmpty()) {
                restoreMarkersTakenTooLate(volume, target);
                return true;
            }
            if (!goesOn.get()) {
                undo(volume, target);
                return false;
            }
        }
        if (!lost.isEmpty()) {
            workspace.requireLeaveToGoOn(Volume.child(target, lost.element().path())
                    + " was committed, but is neither there nor waiting to be published.");
        }
        forEach(
                removals.stream().filter(path -> !path.endsWith("/")).toList(),
                file -> volume.delete(Volume.child(target, file)));
        for (String directory :
                removals.stream().filter(path -> path.endsWith("/")).toList()) {
            volume.deleteIfEmpty(Volume.child(target, directory));
        }
        forEach(manifests, directory -> copyManifest(volume, Volume.child(target, directory)));
        List<String> partitions =
                completed.stream().filter(directory -> !directory.isEmpty()).toList();
        forEach(partitions, directory -> volume.overwrite(marker(target, directory), new byte[0]));
        if (completed.contains("")) {
            volume.overwrite(marker(target, ""), new byte[0]);
        }
        return true;
    }

    private boolean replacesRows() {
        return removals.stream()
                .anyMatch(path -> !path.endsWith("/") && !Volume.isHidden(Volume.child(new Path("/"), path)));
    }

    private void undo(Volume volume, Path target) throws IOException {
        forEach(additions, addition -> volume.delete(Volume.child(target, addition.path())));
        restoreMarkers(volume, target);
    }

    /** Someone else has carried this journal out, so the markers that this run has just deleted were a later commit's. */
    private void restoreMarkersTakenTooLate(Volume volume, Path target) throws IOException {
        PendingCommits.finish(volume, target, OnLostUpload.STOP);
        restoreMarkers(volume, target);
    }

    private void restoreMarkers(Volume volume, Path target) throws IOException {
        for (String directory : completed) {
            Path place = Volume.child(target, directory);
            if (Dataset.listWithoutManifest(volume, place).entries().isEmpty()) {
                volume.deleteIfEmpty(place);
            } else {
                volume.overwrite(marker(target, directory), new byte[0]);
            }
        }
    }

    Set<String> uploadedNames() {
        return additions.stream().map(Addition::draft).collect(Collectors.toSet());
    }

    byte[] toJson() {
        ObjectNode json = Json.document(VERSION);
        ArrayNode added = json.putArray("add");
        for (Addition addition : additions) {
            ObjectNode file = added.addObject()
                    .put("path", addition.path())
                    .put("draft", addition.draft())
                    .put("upload", addition.upload());
            addition.parts().forEach(file.putArray("parts")::add);
        }
        removals.forEach(json.putArray("remove")::add);
        manifests.forEach(json.putArray("manifests")::add);
        completed.forEach(json.putArray("complete")::add);
        return Json.bytes(json);
    }

    static UploadJournal parse(byte[] content, Path file) throws IOException {
        return Json.parse(content, "The journal " + file, VERSION, json -> {
            List<Addition> additions = new ArrayList<>();
            for (JsonNode added : json.required("add")) {
                additions.add(new Addition(
                        Json.text(added, "path"),
                        Json.text(added, "draft"),
                        Json.textOrNull(added, "upload"),
                        Json.texts(added, "parts")));
            }
            return new UploadJournal(
                    additions, Json.texts(json, "remove"), Json.texts(json, "manifests"), Json.texts(json, "complete"));
        });
    }

    /** Returns whether the file is in its place. */
    private static boolean add(Addition addition, UploadWorkspace workspace) throws IOException {
        Volume volume = workspace.volume();
        Path place = Volume.child(workspace.target(), addition.path());
        String upload = addition.upload();
        boolean added;
        if (volume.exists(place)) {
            return true;
        }
        if (upload != null) {
            added = new Uploads(volume.fileSystem()).complete(new Upload(place, upload, addition.parts()));
        } else {
            if (!place.getParent().equals(workspace.target())) {
                volume.makeDirectories(place.getParent());
            }
            added = volume.move(new Path(workspace.drafts().directory(), addition.draft()), place);
        }
        return added || volume.exists(place);
    }

    /** A later commit may fill a directory again, so only files are deleted outright. */
    private static void addTree(Volume volume, Path target, String path, Set<String> removals) throws IOException {
        Path place = Volume.child(target, path);
        List<FileStatus> entries = volume.list(place);
        if (entries.size() == 1 && entries.get(0).getPath().equals(place)) {
            removals.add(path);
            return;
        }
        for (FileStatus entry : entries) {
            String inner = FileChanges.within(path, entry.getPath().getName());
            if (entry.isDirectory()) {
                addTree(volume, target, inner, removals);
            } else {
                removals.add(inner);
            }
        }
        removals.add(path + "/");
    }

    /** Ends only once the original that it has copied is still the newest. */
    private static void copyManifest(Volume volume, Path directory) throws IOException {
        Path copy = new Path(directory, Manifest.FILE_NAME);
        List<Path> copied;
        List<Path> found = originals(volume, directory);
        do {
            copied = found;
            Optional<byte[]> content = found.isEmpty() ? Optional.empty() : volume.read(found.get(found.size() - 1));
            if (content.isPresent()) {
                volume.overwrite(copy, content.get());
            } else {
                volume.delete(copy);
            }
            found = originals(volume, directory);
        } while (!found.equals(copied));
    }

    private static List<Path> originals(Volume volume, Path directory) throws IOException {
        return volume.list(directory).stream()
                .map(FileStatus::getPath)
                .filter(entry -> entry.getName().startsWith(ORIGINAL))
                .toList();
    }

    private static Path marker(Path target, String directory) {
        return Volume.child(target, FileChanges.within(directory, Dataset.SUCCESS));
    }

    /** Each request waits tens of milliseconds for the store, and a commit can have thousands. */
    private static <T> void forEach(List<T> items, Request<T> request) throws IOException {
        if (items.size() <= REQUESTS_AT_ONCE) {
            for (T item : items) {
                request.send(item);
            }
            return;
        }
        ExecutorService pool = Executors.newFixedThreadPool(REQUESTS_AT_ONCE);
        try {
            CompletableFuture.allOf(items.stream()
                            .map(item -> CompletableFuture.runAsync(() -> send(request, item), pool))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } catch (CompletionException e) {
            throw Errors.explain(e);
        } finally {
            pool.shutdown();
        }
    }

    private static <T> void send(Request<T> request, T item) {
        try {
            request.send(item);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
