package io.ladle.transfer.increment;

import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.state.Account;
import io.ladle.state.Bucket;
import io.ladle.state.Cursor;
import io.ladle.state.Moment;
import io.ladle.state.PairList;
import io.ladle.state.Seen;
import io.ladle.state.SideFiles;
import io.ladle.state.Span;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a fingerprint of each row near the live edge, where gaps cannot show a late one: keys that repeat, that are no
 * integers, that are far apart, or that are NULL. Small buckets are compared row by row in every run. A large one is
 * compared when its count has changed, once an hour, and a last time before it is dropped.
 */
final class BucketWatch {
    /** The size of the newest bucket, and of what is watched at a first run if the key says nothing about time. */
    static final long NEWEST_ROWS = 100_000;

    private static final long ROWS_TO_COMPARE = 250_000;
    private static final long ROWS_TO_COUNT = 2_000_000;
    private static final List<Long> CUTS_FROM_THE_END = List.of(NEWEST_ROWS, 10 * NEWEST_ROWS);
    private static final Duration LONGEST_UNCOMPARED = Duration.ofHours(1);
    private static final Duration LONGEST_EXTENSION = Moment.LOOK_BACK.dividedBy(2);

    /** A bucket, with its fingerprints if they are not those in its file. */
    private record Entry(Bucket bucket, @Nullable PairList rows) {}

    private final Look look;
    private final SideFiles files;
    private final Moment now;
    private final Picker picker;
    private final List<Entry> entries = new ArrayList<>();
    private boolean isWorthRecording;

    BucketWatch(Look look, SideFiles files, Moment now, Picker picker) {
        this.look = look;
        this.files = files;
        this.now = now;
        this.picker = picker;
    }

    /** Takes the rows that have appeared in an account's buckets. */
    void takeLateRows(Account account, Cursor cursor) throws SQLException, IOException {
        boolean hasNewFilter = !account.filter().equals(look.filter());
        List<Bucket> buckets = account.buckets();
        long rowsFromHere = buckets.stream()
                .filter(bucket -> bucket.span().hasKeys())
                .mapToLong(Bucket::rows)
                .sum();
        boolean hasNewRecipe = !account.recipe().equals(look.fingerprint().recipe());
        for (Bucket bucket : buckets) {
            boolean hasKeys = bucket.span().hasKeys();
            boolean isEdge = !hasKeys || bucket.span().to().equals(cursor);
            boolean ends = !isEdge && isOver(bucket);
            // Once the cursor has moved on, rows that replaced as many others there would pass for updates.
            boolean cannotWait = isEdge
                    && hasKeys
                    && !look.fingerprint().isKeyed()
                    && !look.fingerprint().changesCount();
            boolean isAlwaysCompared = cannotWait || (hasKeys ? rowsFromHere : bucket.rows()) <= ROWS_TO_COMPARE;
            boolean isCounted = isEdge || rowsFromHere <= ROWS_TO_COUNT;
            boolean isDue =
                    Duration.between(bucket.compared(), now.time()).abs().compareTo(LONGEST_UNCOMPARED) >= 0;
            rowsFromHere -= hasKeys ? bucket.rows() : 0;

            if (isAlwaysCompared
                    || hasNewFilter
                    || ends
                    || isDue
                    || hasNewRecipe
                    || (isCounted && look.source().count(look.rows(bucket.span())) != bucket.rows())) {
                Entry compared = compare(bucket, account.recipe(), cursor, hasNewFilter);
                isWorthRecording |= !isAlwaysCompared || ends || hasNewRecipe;
                if (!ends) {
                    entries.add(compared);
                }
            } else {
                entries.add(new Entry(bucket, null));
            }
        }
    }

    /** Leaves an account's buckets as they are, for a later run to compare. */
    void keep(Account account) {
        account.buckets().forEach(bucket -> entries.add(new Entry(bucket, null)));
    }

    /** Starts on a span behind the cursor, and takes all its rows but those that a record of version 1 knows. */
    void adopt(Span span, Seen delivered) throws SQLException, IOException {
        PairList present = look.fingerprints(span);
        PairList late = present;
        if (!delivered.knowsEachRow()) {
            if (present.size() > delivered.rows()) {
                throw new FailureException(
                        ErrorCode.STATE_MISMATCH,
                        "An earlier release imported " + delivered.rows() + " rows with one value of "
                                + look.check().column().name() + " and only counted them. Now there are "
                                + present.size() + ". Reload once with --full-refresh.");
            }
            late = new PairList();
        } else if (!delivered.isEmpty()) {
            Schema schema = look.importedAnd(look.fingerprint().columns());
            late = present.minus(look.fingerprints(span, new Arrivals(schema, Seen.NONE, delivered)));
        }
        picker.takeLateRows(span, late, present);
        isWorthRecording |= !delivered.isEmpty();
        // The bucket of the rows without a key stays first, and that at the cursor last.
        int place = span.hasKeys()
                        && !entries.isEmpty()
                        && !entries.get(0).bucket().span().hasKeys()
                ? 1
                : 0;
        entries.add(place, begin(span, present));
    }

    /** Takes the rows without a key, at a first run. */
    void takeRowsWithoutKey() throws SQLException, IOException {
        entries.add(0, take(Span.WITHOUT_KEY));
    }

    /** Takes the rows that the cursor is passing. */
    void takeNewRows(Span span) throws SQLException, IOException {
        for (Span piece : cut(span)) {
            Entry next = take(piece);
            Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
            if (last != null && canExtend(last.bucket(), next.bucket())) {
                entries.set(entries.size() - 1, extended(last, next));
            } else {
                entries.add(next);
            }
        }
    }

    /** Whether the next run would gain from this one's work, even if this one has nothing to deliver. */
    boolean isWorthRecording() {
        return isWorthRecording;
    }

    List<Bucket> stage() {
        List<Bucket> buckets = new ArrayList<>();
        for (Entry entry : entries) {
            Bucket bucket = entry.bucket();
            String file = entry.rows() == null ? bucket.file() : files.stageForAccount(entry.rows());
            buckets.add(new Bucket(
                    bucket.span(), bucket.rows(), file, bucket.begun(), bucket.extended(), bucket.compared()));
        }
        return buckets;
    }

    /** Rows can be on time below a key that lies in the future, however long ago that key was delivered. */
    private boolean isOver(Bucket bucket) {
        CheckColumn check = look.check();
        return bucket.extended().isPastLookBack(now)
                && (!check.followsClock()
                        || check.scale()
                                .isBefore(
                                        Objects.requireNonNull(
                                                bucket.span().to().key()),
                                        now.time().minus(Moment.LOOK_BACK)));
    }

    private Entry compare(Bucket bucket, Account.Recipe recorded, Cursor cursor, boolean hasNewFilter)
            throws SQLException, IOException {
        Fingerprint fingerprint = look.fingerprint();
        KnownRows known = KnownRows.read(files.read(bucket.file()));
        PairList present = look.fingerprints(bucket.span());
        Bucket compared =
                new Bucket(bucket.span(), present.size(), bucket.file(), bucket.begun(), bucket.extended(), now.time());
        if (!recorded.identity().equals(fingerprint.recipe().identity())) {
            if (present.size() > bucket.rows() && !hasNewFilter) {
                throw new FailureException(
                        ErrorCode.STATE_MISMATCH,
                        "Rows of " + look.extract().label()
                                + " have arrived late, and since the last run its primary key or the type of "
                                + look.check().column().name()
                                + " has changed, so nothing tells which they are. Reload with --full-refresh.");
            }
            return new Entry(compared, present);
        }

        Comparison comparison = recorded.equals(fingerprint.recipe())
                ? Comparison.of(look, bucket.span(), cursor, known, present)
                : Comparison.byCount(known, present);
        PairList late = comparison.late();
        if (hasNewFilter && !late.isEmpty()) {
            late = late.filter(look.openIdentities(bucket.span(), cursor));
        }
        picker.takeLateRows(bucket.span(), late, present);
        KnownRows next = comparison.known();
        // Without a key, a change that is not on record would look like one of a later run's new rows.
        isWorthRecording |= next != null && !fingerprint.isKeyed() && !fingerprint.changesCount();
        return new Entry(compared, next == null ? null : next.stored());
    }

    private Entry take(Span span) throws SQLException, IOException {
        PairList rows = look.fingerprints(span);
        picker.takeNewRows(span, rows);
        return begin(span, rows);
    }

    private Entry begin(Span span, PairList rows) {
        return new Entry(new Bucket(span, rows.size(), SideFiles.NONE, now.time(), now, now.time()), rows);
    }

    /** So that the newest rows of a large span can be compared or counted without the others. */
    private List<Span> cut(Span span) throws SQLException {
        Deque<Span> pieces = new ArrayDeque<>();
        Span rest = span;
        for (long rows : CUTS_FROM_THE_END) {
            Optional<String> key = look.check().nthGreatest(look.rows(rest), rows);
            if (key.isEmpty()) {
                break;
            }
            boolean isGreatest = look.check()
                    .least(look.check().above(look.rows(rest), key.get()))
                    .isEmpty();
            Cursor cut = isGreatest ? Cursor.from(key.get()) : Cursor.after(key.get());
            pieces.addFirst(new Span(cut, rest.to()));
            rest = new Span(rest.from(), cut);
        }
        pieces.addFirst(rest);
        return List.copyOf(pieces);
    }

    private boolean canExtend(Bucket last, Bucket next) {
        return last.span().hasKeys()
                && last.span().to().equals(next.span().from())
                && last.rows() + next.rows() <= NEWEST_ROWS
                && last.begun().plus(LONGEST_EXTENSION).isAfter(now.time());
    }

    private Entry extended(Entry last, Entry next) throws IOException {
        PairList rows = new PairList();
        for (Entry entry : List.of(last, next)) {
            rows = PairList.merge(
                    rows, entry.rows() == null ? files.read(entry.bucket().file()) : entry.rows());
        }
        Bucket old = last.bucket();
        Span span = new Span(old.span().from(), next.bucket().span().to());
        return new Entry(
                new Bucket(span, old.rows() + next.bucket().rows(), SideFiles.NONE, old.begun(), now, old.compared()),
                rows);
    }
}
