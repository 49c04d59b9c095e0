package io.ladle.format.avro;

import io.ladle.format.Compression;
import io.ladle.format.FileSettings;
import io.ladle.format.typed.BinaryDecimals;
import io.ladle.format.typed.ByteSink;
import io.ladle.format.typed.FileNotes;
import io.ladle.format.typed.StoredTypes;
import io.ladle.format.typed.TimestampUnit;
import io.ladle.format.typed.TypedOptions;
import io.ladle.row.Column;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.io.IOException;
import java.util.Map;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Writes an Avro file. It encodes each row itself, and hands the bytes to Avro for its blocks. */
final class AvroWriter implements RowWriter {
    private static final int BLOCK_BYTES = 256 * 1024;

    /** The branches of a union of null and a type, as Avro encodes the numbers 0 and 1. */
    private static final int IS_NULL = 0;

    private static final int HAS_VALUE = 2;

    private record Field(Kind kind, TimestampUnit unit, BinaryDecimals decimals, int decimalWidth) {
        Field(Column column) {
            this(
                    column.kind(),
                    TimestampUnit.of(column).orElse(TimestampUnit.MICROS),
                    new BinaryDecimals(column.type()),
                    column.kind().isDecimal()
                            ? BinaryDecimals.width(column.type().precision())
                            : 0);
        }
    }

    private final FSDataOutputStream out;
    private final DataFileWriter<ByteSink> file = new DataFileWriter<>(new EncodedRows());
    private final Field[] fields;
    private final ByteSink encoded = new ByteSink();
    private long rows;

    private AvroWriter(FSDataOutputStream out, Schema schema) {
        this.out = out;
        fields = schema.columns().stream().map(Field::new).toArray(Field[]::new);
    }

    static RowWriter start(FSDataOutputStream out, Schema schema, Map<String, String> notes, FileSettings settings)
            throws IOException {
        AvroWriter writer = new AvroWriter(out, schema);
        notes.forEach(writer.file::setMeta);
        if (TypedOptions.forHive(settings)) {
            writer.file.setMeta(FileNotes.HIVE_ZONE, "UTC");
        }
        Compression usual = StoredTypes.followSqoop(settings) ? Compression.NONE : Compression.SNAPPY;
        writer.file
                .setCodec(AvroCodecs.of(Compression.of(settings).orElse(usual)))
                .setSyncInterval(BLOCK_BYTES);
        writer.file.setFlushOnEveryBlock(false);
        writer.file.create(AvroSchemas.record(schema, settings), out);
        return writer;
    }

    @Override
    public void write(RowBatch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            encode(batch, row);
            file.append(encoded);
        }
        rows += batch.size();
    }

    @Override
    public long finish() throws IOException {
        file.close();
        return rows;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private void encode(RowBatch batch, int row) {
        encoded.clear();
        for (int column = 0; column < fields.length; column++) {
            if (batch.isNull(row, column)) {
                encoded.write(IS_NULL);
            } else {
                encoded.write(HAS_VALUE);
                encode(fields[column], batch, row, column);
            }
        }
    }

    private void encode(Field field, RowBatch batch, int row, int column) {
        long cell = batch.longAt(row, column);
        switch (field.kind()) {
            case BOOLEAN -> encoded.write((int) cell);
            case SMALLINT, INTEGER, BIGINT, DATE -> number(cell);
            case FLOAT ->
                encoded.littleEndian(Float.floatToRawIntBits((float) batch.doubleAt(row, column)), Float.BYTES);
            case DOUBLE -> encoded.littleEndian(cell, Double.BYTES);
            case DECIMAL -> {
                int width = BinaryDecimals.widthOf(cell);
                number(width);
                encoded.bigEndian(cell, width);
            }
            case WIDE_DECIMAL -> {
                number(field.decimalWidth());
                field.decimals().writeWide(batch, row, column, field.decimalWidth(), encoded);
            }
            case TEXT, BINARY -> {
                number(batch.lengthAt(row, column));
                encoded.write(batch.heap(), batch.offsetAt(row, column), batch.lengthAt(row, column));
            }
            case TIME -> number(cell / TimestampUnit.MICROS.nanosEach());
            case TIMESTAMP, ZONED_TIMESTAMP -> number(field.unit().count(batch, row, column));
        }
    }

    private void number(long value) {
        encoded.varint((value << 1) ^ (value >> 63));
    }

    private static final class EncodedRows implements DatumWriter<ByteSink> {
        @Override
        public void setSchema(org.apache.avro.Schema schema) {}

        @Override
        public void write(ByteSink row, Encoder block) throws IOException {
            block.writeFixed(row.array(), 0, row.size());
        }
    }
}
