package io.ladle.state;

import io.ladle.row.FailureException;
import io.ladle.row.TransientException;
import io.ladle.state.StateRecord.Event;
import io.ladle.store.Digests;
import io.ladle.store.Journal;
import io.ladle.store.Json;
import io.ladle.store.RecordLog;
import io.ladle.store.Volume;
import io.ladle.store.Workspace;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A state, and the protocol that makes each delivery count exactly once: {@link #claim}, write the files,
 * {@link #written}, commit by a rename, {@link #settle}. A run may die between any two steps; its successor starts with
 * {@link #settle} too. Each step appends a record, which fails if another run has appended one since.
 */
public final class StateLog {
    /** How many records are kept, and so how many runs back a rerun still finds its own portion. */
    public static final int HISTORY = 500;

    private static final StateRecord EMPTY = new StateRecord(0, Instant.EPOCH, Event.SET, Position.NEW, null, Map.of());

    private final @Nullable RecordLog log;
    private final Configuration conf;
    private StateRecord newest = EMPTY;

    private StateLog(@Nullable RecordLog log, Configuration conf) {
        this.log = log;
        this.conf = conf;
    }

    /** Reads the state in a directory, which need not exist yet. */
    public static StateLog open(Path directory, Configuration conf) throws IOException {
        RecordLog log = new RecordLog(directory, conf);
        StateLog stateLog = new StateLog(log, conf);
        List<Long> numbers = log.numbers();
        if (!numbers.isEmpty()) {
            stateLog.newest = stateLog.read(numbers.get(numbers.size() - 1)).orElseThrow(stateLog::overtaken);
        } else if (log.holdsOtherFiles()) {
            throw new FailureException(directory + " holds files, but no state of Ladle's. Use an empty directory. "
                    + "\"ladle state set --from FILE\" adopts an import.properties.");
        }
        return stateLog;
    }

    /** For a run that no later run will ask about. */
    public static StateLog unrecorded(Configuration conf) {
        return new StateLog(null, conf);
    }

    public boolean isNew() {
        return newest.number() == 0;
    }

    public StateRecord newest() {
        return newest;
    }

    public Position position() {
        return newest.position();
    }

    /** The records that are kept, oldest first. */
    public List<StateRecord> history() throws IOException {
        List<StateRecord> records = new ArrayList<>();
        for (long number : log == null ? List.<Long>of() : log.numbers()) {
            read(number).ifPresent(records::add);
        }
        return records;
    }

    /** What a run with this id last delivered. */
    public Optional<Delivery> deliveredBy(String runId) throws IOException {
        Long number = newest.recentRuns().get(Digests.of(runId));
        if (number == null) {
            return Optional.empty();
        }
        return Optional.of(read(number)
                .map(StateRecord::delivery)
                .orElseThrow(() -> new FailureException("Record " + number + " of the state " + this
                        + " is missing. It says what this run imported.")));
    }

    /** Throws if another run has written to the state since this one read it. */
    public void requireCurrent() throws IOException {
        if (log != null && log.numbers().stream().anyMatch(number -> number > newest.number())) {
            throw overtaken();
        }
    }

    public void claim(Position position, Delivery delivery) throws IOException {
        append(Event.CLAIMED, position, delivery, newest.recentRuns());
    }

    public void written(Delivery delivery) throws IOException {
        append(Event.WRITTEN, position(), delivery, newest.recentRuns());
    }

    /** Changes the position by hand. Runs before a reset are forgotten, so that their reruns count as new. */
    public void set(Position position) throws IOException {
        append(Event.SET, position, null, position.equals(Position.NEW) ? Map.of() : newest.recentRuns());
    }

    /** Ends the delivery that is under way, if any: fences its run, learns whether it committed, and records that. */
    public void settle() throws IOException {
        Delivery delivery = newest.delivery();
        if (delivery == null || (!newest.event().isUnderWay() && !isNearby(delivery.workspace()))) {
            return;
        }
        Workspace workspace = new Workspace(Volume.of(delivery.output(), conf), delivery.workspace());
        if (newest.event().isUnderWay()) {
            conclude(delivery, workspace);
        }
        workspace.delete();
    }

    @Override
    public String toString() {
        return log == null ? "of this run" : log.directory().toString();
    }

    /** A state that was copied to a new cluster must not reach for the old one just to tidy up. */
    private boolean isNearby(Path path) {
        return log == null
                || Objects.equals(
                        log.directory().toUri().getAuthority(), path.toUri().getAuthority());
    }

    private void conclude(Delivery delivery, Workspace workspace) throws IOException {
        Workspace fenced = workspace.fence();
        Journal.recover(workspace, delivery.output());
        if (newest.event() == Event.WRITTEN && hasCommitted(delivery, fenced)) {
            Map<String, Long> recentRuns = new HashMap<>(newest.recentRuns());
            recentRuns.put(Digests.of(delivery.run().id()), newest.number() + 1);
            Position position = delivery.repeat() ? position() : position().after(delivery.portion(), delivery.rows());
            append(Event.DONE, position, delivery, recentRuns);
        } else {
            append(Event.ABANDONED, position(), delivery, newest.recentRuns());
        }
    }

    private static boolean hasCommitted(Delivery delivery, Workspace fenced) throws IOException {
        Volume volume = fenced.volume();
        // The order matters: a workspace that vanishes between the two looks must not pass for an emptied one.
        boolean commitIsGone = !volume.exists(new Path(fenced.root(), delivery.commit()));
        return volume.exists(fenced.root())
                ? commitIsGone
                : PublishedFiles.of(delivery, volume).areAllThere();
    }

    private void append(Event event, Position position, @Nullable Delivery delivery, Map<String, Long> recentRuns)
            throws IOException {
        List<Long> expired = expired(event);
        Map<String, Long> stillKnown = new HashMap<>(recentRuns);
        stillKnown.values().removeAll(expired);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        StateRecord record = new StateRecord(newest.number() + 1, now, event, position, delivery, stillKnown);
        if (log != null) {
            if (!log.append(record.number(), Json.bytes(StateJson.toJson(record)))) {
                throw overtaken();
            }
            if (newest.event().isUnderWay()) {
                log.delete(newest.number());
            }
            for (long number : expired) {
                log.delete(number);
            }
        }
        newest = record;
    }

    private List<Long> expired(Event event) throws IOException {
        if (log == null || event.isUnderWay()) {
            return List.of();
        }
        List<Long> numbers = log.numbers();
        return numbers.subList(0, Math.max(0, numbers.size() - HISTORY));
    }

    private Optional<StateRecord> read(long number) throws IOException {
        if (log == null) {
            return Optional.empty();
        }
        Optional<byte[]> content = log.read(number);
        return content.isEmpty()
                ? Optional.empty()
                : Optional.of(StateJson.parse(number, log.path(number), content.get()));
    }

    private TransientException overtaken() {
        return new TransientException("Another run is using the state " + this + ". Try again when it has ended.");
    }
}
