package io.ladle.format.parquet;

import io.ladle.format.typed.ByteSink;
import io.ladle.format.typed.UnreadableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesReader;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/** Rewrites the values of a page in one of the encodings of Parquet's version 2 as plain ones. */
final class RareEncodings {
    private RareEncodings() {}

    static PlainValues decode(SchemaElement element, Encoding encoding, ByteBuffer page, int count) throws IOException {
        ByteSink plain = new ByteSink();
        if (encoding == Encoding.BYTE_STREAM_SPLIT) {
            interleave(page.slice(), count, PlainValues.width(element), plain);
        } else if (count > 0) {
            ValuesReader values = reader(encoding);
            values.initFromPage(count, ByteBufferInputStream.wrap(page));
            for (int index = 0; index < count; index++) {
                copy(values, element.getType(), index, plain);
            }
        }
        return new PlainValues(element, plain.room(0), 0, plain.size());
    }

    private static ValuesReader reader(Encoding encoding) {
        return switch (encoding) {
            case RLE -> new RunLengthBitPackingHybridValuesReader(1);
            case DELTA_BINARY_PACKED -> new DeltaBinaryPackingValuesReader();
            case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthByteArrayValuesReader();
            case DELTA_BYTE_ARRAY -> new DeltaByteArrayReader();
            default -> throw new UnreadableException("Ladle does not know its encoding " + encoding + ".");
        };
    }

    private static void copy(ValuesReader values, Type type, int index, ByteSink plain) throws IOException {
        switch (type) {
            case BOOLEAN -> {
                if (index % 8 == 0) {
                    plain.write(0);
                }
                plain.array()[index / 8] |= (byte) (values.readInteger() << (index % 8));
            }
            case INT32 -> plain.littleEndian(values.readInteger(), Integer.BYTES);
            case INT64 -> plain.littleEndian(values.readLong(), Long.BYTES);
            default -> {
                Binary value = values.readBytes();
                plain.littleEndian(value.length(), type == Type.BYTE_ARRAY ? Integer.BYTES : 0);
                value.writeTo(plain);
            }
        }
    }

    private static void interleave(ByteBuffer streams, int count, int width, ByteSink plain) {
        for (int index = 0; index < count; index++) {
            for (int stream = 0; stream < width; stream++) {
                plain.write(streams.get(stream * count + index));
            }
        }
    }
}
