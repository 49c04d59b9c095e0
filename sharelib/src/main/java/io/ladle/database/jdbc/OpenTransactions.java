package io.ladle.database.jdbc;

import io.ladle.database.OpenWriters;
import io.ladle.row.ErrorCode;
import io.ladle.row.TransientException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Waits for the end of transactions that a database lists. */
public final class OpenTransactions {
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    /** One open transaction, with the words by which an operator can find it. */
    public record Holder(String id, String description) {}

    private OpenTransactions() {}

    /**
     * @param open those to wait for
     * @param present lists the transactions that are open when it is asked
     */
    public static OpenWriters outlast(List<Holder> open, Session.Work<List<Holder>> present, Duration patience)
            throws SQLException {
        long deadline = System.nanoTime() + patience.toNanos();
        List<Holder> left = new ArrayList<>(open);
        for (long pause = 10;
                !left.isEmpty() && deadline - System.nanoTime() > 0;
                pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
            sleep(Math.min(pause, Duration.ofNanos(deadline - System.nanoTime()).toMillis()));
            Set<String> ids = present.run().stream().map(Holder::id).collect(Collectors.toSet());
            left.removeIf(holder -> !ids.contains(holder.id()));
        }
        return left.isEmpty()
                ? new OpenWriters.Ended()
                : new OpenWriters.StillOpen(
                        left.stream().map(Holder::description).toList());
    }

    /** Maps a row of an id and a description. */
    public static Holder holder(ResultSet row) throws SQLException {
        return new Holder(row.getString(1), row.getString(2));
    }

    public static void sleep(long millis) {
        try {
            Thread.sleep(Math.max(1, millis));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TransientException(ErrorCode.CANCELLED, "Interrupted while waiting for open transactions.", e);
        }
    }
}
