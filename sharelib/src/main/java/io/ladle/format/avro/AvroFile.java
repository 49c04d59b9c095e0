package io.ladle.format.avro;

import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.format.typed.FileColumn;
import io.ladle.format.typed.FileNotes;
import io.ladle.format.typed.TypedFile;
import io.ladle.format.typed.UnreadableException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * An open Avro file. A block belongs to the range in which the sync mark before it starts. A reader that starts midway
 * cannot know a row's number, so a position is the block's offset, scaled up as far as positions allow, plus the row's
 * place in the block.
 */
final class AvroFile implements TypedFile {
    private static final long POSITIONS = 1L << 40;

    private final AvroBlocks blocks;
    private final long length;
    private final List<Schema.Field> declared;
    private final List<Optional<AvroField>> fields = new ArrayList<>();
    private final List<FileColumn> columns = new ArrayList<>();

    private AvroFile(AvroBlocks blocks, long length) {
        this.blocks = blocks;
        this.length = length;
        if (blocks.getSchema().getType() != Schema.Type.RECORD) {
            throw new UnreadableException(
                    "it holds values of the type " + blocks.getSchema().getName() + ", not records.");
        }
        declared = blocks.getSchema().getFields();
        FileNotes notes = new FileNotes(
                blocks.getMetaKeys().stream().distinct().collect(Collectors.toMap(key -> key, blocks::getMetaString)));
        for (Schema.Field field : declared) {
            Optional<AvroField> known = AvroField.of(field, notes.calendar());
            fields.add(known);
            columns.add(known.map(plain -> notes.complete(plain.column(), field.name()))
                    .orElseGet(() ->
                            FileColumn.foreign(field.name(), field.schema().getName())));
        }
    }

    static TypedFile open(DataFile file) throws IOException {
        FSDataInputStream in = file.open();
        try {
            return new AvroFile(AvroBlocks.open(in, file.length()), file.length());
        } catch (RuntimeException e) {
            IOUtils.closeStream(in);
            throw e;
        }
    }

    @Override
    public List<FileColumn> columns() {
        return columns;
    }

    @Override
    public LongStream cuts(long partBytes) {
        return LongStream.iterate(partBytes, cut -> cut < length, cut -> cut + partBytes);
    }

    @Override
    public RowReader rows(FileRange range, List<Integer> selected) throws IOException {
        if (range.start() > 0) {
            blocks.sync(range.start());
        }
        return new Rows(range.end(), selected);
    }

    @Override
    public void close() throws IOException {
        blocks.close();
    }

    private final class Rows implements RowReader {
        private final long end;
        private final @Nullable AvroField[] wanted = new AvroField[declared.size()];
        private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);
        private long rowsLeft;
        private long position;
        private long lastPosition;

        Rows(long end, List<Integer> selected) {
            this.end = end;
            selected.forEach(index -> wanted[index] = fields.get(index).orElseThrow());
        }

        @Override
        public boolean read(RowBatch batch) throws IOException {
            batch.clear();
            while (!batch.isFull() && (rowsLeft > 0 || nextBlock())) {
                readRow(batch);
                batch.endRow(Math.min(position++, lastPosition));
                rowsLeft--;
            }
            return batch.size() > 0;
        }

        private void readRow(RowBatch batch) throws IOException {
            int column = 0;
            for (int index = 0; index < wanted.length; index++) {
                AvroField field = wanted[index];
                if (field == null) {
                    GenericDatumReader.skip(declared.get(index).schema(), block);
                } else {
                    field.read(block, batch, column++);
                }
            }
        }

        private boolean nextBlock() throws IOException {
            if (!block.isEnd()) {
                throw new UnreadableException("a block holds more than its header says.");
            }
            long scale = Math.max(1, POSITIONS / length);
            position = blocks.previousSync() * scale;
            ByteBuffer bytes = blocks.blockBefore(end);
            if (bytes == null) {
                return false;
            }
            lastPosition = blocks.previousSync() * scale - 1;
            rowsLeft = blocks.getBlockCount();
            block = DecoderFactory.get()
                    .binaryDecoder(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), block);
            return true;
        }

        @Override
        public void close() {}
    }
}
