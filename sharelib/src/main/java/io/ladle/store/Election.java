package io.ladle.store;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Creates an object conditionally, on any store whose reads and listings are strongly consistent. Hadoop's connectors
 * look for the key and then write it, so two writers could both succeed.
 *
 * <p>This is single-decree Paxos with the store as its one acceptor. A writer announces a numbered ballot, adopts the
 * content of the highest earlier ballot that has one, writes that under its own ballot, and has won if no higher
 * ballot has been announced by then. Every winner thus writes the same bytes to the object, however late it comes.
 */
final class Election {
    private static final String BALLOTS = ".ballots";
    private static final String CONTENT = ".content";
    private static final int ROUND_DIGITS = 6;
    private static final long LONGEST_BACKOFF_MILLIS = 100;

    private final Volume volume;
    private final Path object;
    private final Path ballots;
    private final String voter = Digests.unique();

    Election(Volume volume, Path object) {
        this.volume = volume;
        this.object = object;
        this.ballots = Volume.child(object.getParent(), "." + object.getName() + BALLOTS);
    }

    /** The object whose election has left this entry beside it, if it is such an entry. */
    static Optional<Path> objectOf(Path entry) {
        return Optional.ofNullable(StringUtils.substringBetween(entry.getName(), ".", BALLOTS))
                .map(name -> Volume.child(entry.getParent(), name));
    }

    /** Returns whether the object was missing, and has this content now. */
    boolean propose(byte[] content) throws IOException {
        return !volume.exists(object) && Arrays.equals(decide(content), content);
    }

    /** Ends an election whose writer died after it had named a content, which may have won. */
    void complete() throws IOException {
        Optional<byte[]> named = contentOf(cast());
        if (named.isPresent()) {
            decide(named.get());
        }
    }

    private byte[] decide(byte[] proposal) throws IOException {
        for (int round = 1; ; ) {
            String ballot = StringUtils.leftPad(Integer.toString(round), ROUND_DIGITS, '0') + "-" + voter;
            volume.overwrite(new Path(ballots, ballot), new byte[0]);
            List<String> cast = cast();
            byte[] content = contentOf(cast).orElse(proposal);
            if (leads(ballot, cast)) {
                volume.put(new Path(ballots, ballot + CONTENT), content);
                cast = cast();
            }
            // Ballots are deleted only once the object exists. So if it does not, all that was seen of them was whole.
            Optional<byte[]> decided = volume.read(object);
            if (decided.isPresent() || leads(ballot, cast)) {
                if (decided.isEmpty()) {
                    volume.put(object, content);
                }
                volume.delete(ballots);
                return decided.orElse(content);
            }
            round = cast.stream()
                            .mapToInt(other -> Integer.parseInt(other.substring(0, ROUND_DIGITS)))
                            .max()
                            .orElse(round)
                    + 1;
            LockSupport.parkNanos(
                    TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(LONGEST_BACKOFF_MILLIS)));
        }
    }

    /** The ballots and their contents, lowest first. */
    private List<String> cast() throws IOException {
        return volume.list(ballots).stream()
                .map(FileStatus::getPath)
                .filter(entry -> !Volume.isHidden(entry))
                .map(Path::getName)
                .toList();
    }

    private static boolean leads(String ballot, List<String> cast) {
        return !cast.isEmpty() && cast.get(cast.size() - 1).startsWith(ballot);
    }

    private Optional<byte[]> contentOf(List<String> cast) throws IOException {
        Optional<String> highest =
                cast.stream().filter(name -> name.endsWith(CONTENT)).reduce((lower, higher) -> higher);
        return highest.isEmpty() ? Optional.empty() : volume.read(new Path(ballots, highest.get()));
    }
}
