package io.ladle.store;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A local file that goes to the disk while it is being written, so that the sync before a commit finds little left. */
final class DrainingFile extends FileOutputStream {
    private static final long BYTES_WORTH_A_SYNC = 16L << 20;

    private CompletableFuture<?> syncing = CompletableFuture.completedFuture(null);
    private long unsynced;

    DrainingFile(File file) throws IOException {
        super(file);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        super.write(bytes, offset, length);
        unsynced += length;
        if (unsynced >= BYTES_WORTH_A_SYNC && syncing.isDone()) {
            awaitSync();
            unsynced = 0;
            syncing = CompletableFuture.runAsync(this::sync, work -> new Thread(work, "ladle-sync").start());
        }
    }

    @Override
    public void close() throws IOException {
        try {
            awaitSync();
        } finally {
            super.close();
        }
    }

    private void sync() {
        try {
            getFD().sync();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The system reports a failed write once, so a later sync would not see it. */
    private void awaitSync() throws IOException {
        try {
            syncing.join();
        } catch (CompletionException e) {
            throw new IOException("The disk did not take the file's bytes", e.getCause());
        }
    }
}
