package io.ladle.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * Writes an {@link Upload}. One part is on its way while the next is filled. Closing uploads the rest and completes
 * nothing.
 */
public final class UploadStream extends OutputStream {
    private static final int ATTEMPTS = 3;

    private final Uploads uploads;
    private final PartBuffer.Supply buffers;
    private final List<String> parts = new ArrayList<>();
    private Upload upload;
    private PartBuffer filling;
    private @Nullable Sending sending;
    private @Nullable IOException failure;
    private boolean closed;

    private record Sending(PartBuffer content, boolean last, Future<PartHandle> answer) {}

    UploadStream(Uploads uploads, Upload upload, PartBuffer.Supply buffers) {
        this.uploads = uploads;
        this.upload = upload;
        this.buffers = buffers;
        this.filling = buffers.forPart(1);
    }

    /** It can be aborted from the start, and completed once this stream has closed without an error. */
    public Upload upload() {
        return upload;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (closed) {
            throw new IOException("The upload of " + upload.path() + " has ended", failure);
        }
        try {
            for (int written = 0; written < length; ) {
                if (filling.isFull()) {
                    sendFilled(false);
                    filling = buffers.forPart(parts.size() + 2);
                }
                written += filling.append(bytes, offset + written, length - written);
            }
        } catch (IOException e) {
            failure = e;
            release();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        if (failure != null) {
            throw new IOException("The upload of " + upload.path() + " lacks a part", failure);
        }
        if (closed) {
            return;
        }
        try {
            sendFilled(true);
            awaitPart();
            upload = new Upload(upload.path(), upload.id(), parts);
        } catch (IOException e) {
            failure = e;
            throw e;
        } finally {
            release();
        }
    }

    private void sendFilled(boolean last) throws IOException {
        awaitPart();
        sending = send(filling, last);
    }

    private Sending send(PartBuffer content, boolean last) throws IOException {
        return new Sending(content, last, uploads.send(upload, parts.size() + 1, last, content.open(), content.size()));
    }

    /** S3A 3.3 repeats a request without rewinding its content, so its own retries cannot save a part. */
    private void awaitPart() throws IOException {
        for (int attempt = 1; sending != null; attempt++) {
            Sending part = sending;
            try {
                parts.add(Uploads.encode(FutureIO.awaitFuture(part.answer()).toByteArray()));
            } catch (IOException e) {
                if (attempt == ATTEMPTS || isFinal(e)) {
                    throw e;
                }
                sending = send(part.content(), part.last());
                continue;
            }
            sending = null;
            part.content().close();
        }
    }

    private static boolean isFinal(IOException e) {
        return e instanceof FileNotFoundException
                || e instanceof AccessDeniedException
                || e.getClass() == InterruptedIOException.class;
    }

    private void release() throws IOException {
        closed = true;
        filling.close();
        if (sending != null) {
            sending.content().close();
            sending = null;
        }
    }
}
