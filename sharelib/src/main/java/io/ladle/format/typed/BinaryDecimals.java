package io.ladle.format.typed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.text.NumberPrinter;
import io.ladle.row.text.ValuePrinter;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The decimals of one column as Parquet and Avro hold them: unscaled, in two's complement, the high byte first. */
public final class BinaryDecimals {
    private static final int DIGITS_IN_A_LONG = 18;

    private final Kind kind;
    private final int scale;
    private final byte[] text = new byte[ValuePrinter.ROOM];

    public BinaryDecimals(ColumnType type) {
        kind = type.kind();
        scale = type.scale();
    }

    /** The fewest bytes that hold every number of so many digits. */
    public static int width(int precision) {
        return BigInteger.TEN.pow(precision).subtract(BigInteger.ONE).bitLength() / 8 + 1;
    }

    /** The fewest bytes that hold this number. */
    public static int widthOf(long unscaled) {
        return (64 - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63))) / 8 + 1;
    }

    /** Appends a wide decimal in exactly so many bytes. */
    public void writeWide(RowBatch batch, int row, int column, int width, ByteSink out) {
        byte[] heap = batch.heap();
        int from = batch.offsetAt(row, column);
        int length = batch.lengthAt(row, column);
        boolean negative = heap[from] == '-';
        if (length <= DIGITS_IN_A_LONG && (scale == 0 || (length > scale && heap[from + length - scale - 1] == '.'))) {
            long magnitude = 0;
            for (int at = from; at < from + length; at++) {
                magnitude = heap[at] < '0' ? magnitude : magnitude * 10 + heap[at] - '0';
            }
            long unscaled = negative ? -magnitude : magnitude;
            pad(unscaled >> 63, width - Long.BYTES, out);
            out.bigEndian(unscaled, Long.BYTES);
            return;
        }
        byte[] bytes = new BigDecimal(new String(heap, from, length, US_ASCII))
                .setScale(scale)
                .unscaledValue()
                .toByteArray();
        if (bytes.length > width) {
            throw new IllegalArgumentException("A decimal has more digits than its column declares.");
        }
        pad(bytes[0] >> 7, width - bytes.length, out);
        out.write(bytes, 0, bytes.length);
    }

    public void set(RowBatch batch, int column, byte[] bytes, int from, int length) {
        if (kind == Kind.DECIMAL || (scale <= DIGITS_IN_A_LONG && fitsALong(bytes, from, length))) {
            long unscaled = length == 0 ? 0 : bytes[from];
            for (int at = from + 1; at < from + length; at++) {
                unscaled = unscaled << 8 | (bytes[at] & 0xff);
            }
            if (kind == Kind.DECIMAL) {
                batch.setLong(column, unscaled);
            } else {
                batch.setBytes(column, text, 0, NumberPrinter.decimal(unscaled, scale, text, 0));
            }
        } else {
            BigDecimal number = new BigDecimal(new BigInteger(bytes, from, length), scale);
            batch.setBytes(column, number.toPlainString().getBytes(US_ASCII));
        }
    }

    /** Whether all but the last seven bytes only repeat the sign. */
    private static boolean fitsALong(byte[] bytes, int from, int length) {
        int last = from + length - Long.BYTES;
        for (int at = from; at <= last; at++) {
            if (bytes[at] != bytes[from] >> 7) {
                return false;
            }
        }
        return true;
    }

    private static void pad(long sign, int count, ByteSink out) {
        for (int index = 0; index < count; index++) {
            out.write((int) sign);
        }
    }
}
