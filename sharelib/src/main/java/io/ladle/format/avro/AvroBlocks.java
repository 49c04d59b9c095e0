package io.ladle.format.avro;

import io.ladle.format.typed.UnreadableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** Avro's reader of blocks, made to tell the end of a file from a file that is cut short and from an empty block. */
final class AvroBlocks extends DataFileReader<Object> {
    private final long length;

    private AvroBlocks(FSDataInputStream in, long length) throws IOException {
        super(new Input(in, length), new GenericDatumReader<>());
        this.length = length;
    }

    static AvroBlocks open(FSDataInputStream in, long length) {
        AvroCodecs.register();
        try {
            return new AvroBlocks(in, length);
        } catch (IOException e) {
            throw new UnreadableException("it has no Avro header.");
        }
    }

    /** The next block whose sync mark starts before this offset, or null. */
    @Nullable
    ByteBuffer blockBefore(long end) throws IOException {
        while (!pastSync(end)) {
            long start = previousSync();
            if (hasNext()) {
                return nextBlock();
            }
            blockFinished();
            if (getBlockCount() != 0 || previousSync() == start || previousSync() > length) {
                throw new UnreadableException("it ends inside a block. It is cut short, or still being written.");
            }
        }
        return null;
    }

    /** Errors of the file system go past Avro unchecked, so that they stay apart from what Avro thinks of the bytes. */
    private record Input(FSDataInputStream in, long length) implements SeekableInput {
        @Override
        public void seek(long position) throws IOException {
            in.seek(position);
        }

        @Override
        public long tell() throws IOException {
            return in.getPos();
        }

        @Override
        public int read(byte[] bytes, int offset, int count) {
            try {
                return in.read(bytes, offset, count);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
