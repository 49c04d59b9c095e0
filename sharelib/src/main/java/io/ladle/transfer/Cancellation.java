package io.ladle.transfer;

import io.ladle.row.ErrorCode;
import io.ladle.row.TransientException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stops work that is blocked on a server or a job, so that its thread can unwind and clean up. */
public final class Cancellation {
    private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    /** Ends the interest in a cancellation. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    /** Runs the action, from another thread, if {@link #cancel} comes while the registration is open. */
    public Registration onCancel(Runnable action) {
        actions.add(action);
        if (cancelled && actions.remove(action)) {
            action.run();
        }
        return () -> actions.remove(action);
    }

    public void cancel() {
        cancelled = true;
        for (Runnable action : Set.copyOf(actions)) {
            if (actions.remove(action)) {
                action.run();
            }
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void check() {
        if (cancelled) {
            throw new TransientException(ErrorCode.CANCELLED, "Stopped before the end.");
        }
    }
}
