package io.ladle.transfer.dataset.write;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ladle.row.RowBatch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Holds rows in numbered groups until they are wanted, in a fixed amount of memory and one local file. When the memory
 * is full, each group's rows go to the file as a segment that points back to the group's previous one.
 */
final class PartitionSpill implements Closeable {
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    private final long memory;
    private final List<Group> groups = new ArrayList<>();
    private long held;
    private @Nullable FileChannel file;

    /** Takes batches that are reused. */
    interface Reader {
        void accept(RowBatch batch) throws IOException;
    }

    private record Segment(long offset, int length) {
        static final Segment NONE = new Segment(0, 0);
    }

    private static final class Group {
        @Nullable
        RowBuffer waiting;

        Segment last = Segment.NONE;
    }

    /** @param memory in bytes */
    PartitionSpill(long memory) {
        this.memory = memory;
    }

    void add(int number, RowBatch batch, int row, long position) throws IOException {
        Group group = group(number);
        if (group.waiting == null) {
            group.waiting = new RowBuffer();
        }
        RowBuffer waiting = group.waiting;
        held -= waiting.capacity();
        waiting.add(batch, row, position);
        held += waiting.capacity();
        if (held > memory) {
            flush();
        }
    }

    /** Hands over a group's rows, once, in the order in which they came. */
    void drain(int number, RowBatch batch, Reader reader) throws IOException {
        Group group = group(number);
        Deque<Segment> segments = new ArrayDeque<>();
        for (Segment segment = group.last; segment.length() > 0; ) {
            segments.push(segment);
            ByteBuffer header = read(segment.offset(), HEADER_BYTES);
            segment = new Segment(header.getLong(), header.getInt());
        }
        batch.clear();
        for (Segment segment : segments) {
            unpack(read(segment.offset() + HEADER_BYTES, segment.length()), batch, reader);
        }
        if (group.waiting != null) {
            unpack(group.waiting.contents(), batch, reader);
            group.waiting = null;
        }
        if (batch.size() > 0) {
            reader.accept(batch);
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private Group group(int number) {
        while (groups.size() <= number) {
            groups.add(new Group());
        }
        return groups.get(number);
    }

    private void flush() throws IOException {
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("ladle-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
        }
        for (Group group : groups) {
            if (group.waiting != null) {
                ByteBuffer rows = group.waiting.contents();
                ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                        .putLong(group.last.offset())
                        .putInt(group.last.length())
                        .flip();
                group.last = new Segment(file.position(), rows.remaining());
                group.waiting = null;
                while (rows.hasRemaining()) {
                    file.write(new ByteBuffer[] {header, rows});
                }
            }
        }
        held = 0;
    }

    private ByteBuffer read(long offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        IOUtils.readFully(Objects.requireNonNull(file).position(offset), bytes);
        return bytes.flip();
    }

    private static void unpack(ByteBuffer rows, RowBatch batch, Reader reader) throws IOException {
        while (rows.hasRemaining()) {
            RowBuffer.unpack(rows, batch);
            if (batch.isFull()) {
                reader.accept(batch);
                batch.clear();
            }
        }
    }
}
