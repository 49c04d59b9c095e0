package io.ladle.database.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.row.Column;
import io.ladle.row.Kind;
import io.ladle.row.RowBatch;
import io.ladle.row.Schema;
import io.ladle.row.Special;
import io.ladle.row.ValueRules;
import io.ladle.row.text.ValuePrinter;

/** Writes text COPY, in which the server parses every value as its column's type, whatever that is. */
final class TextEncoder extends CopyEncoder {
    private static final byte[] NULL = {'\\', 'N'};
    private static final byte[] HEX = {'\\', '\\', 'x'};
    private static final byte[] UTC = {' ', '+', '0', '0'};

    private final Kind[] kinds;
    private final ValuePrinter[] printers;
    private final byte[] points;

    TextEncoder(Schema columns, Server server) {
        kinds = new Kind[columns.width()];
        printers = new ValuePrinter[columns.width()];
        points = new byte[columns.width()];
        for (int index = 0; index < kinds.length; index++) {
            Column column = columns.column(index);
            kinds[index] = column.kind();
            printers[index] = new ValuePrinter(column.type(), ValueRules.STRICT);
            points[index] = (PostgresTypes.isMoney(column) ? server.moneyPoint() : ".").getBytes(UTF_8)[0];
        }
    }

    @Override
    String options() {
        return "(FORMAT text)";
    }

    @Override
    byte[] header() {
        return new byte[0];
    }

    @Override
    byte[] trailer() {
        return new byte[0];
    }

    @Override
    int encodeRow(RowBatch batch, int row, int start) {
        int at = start;
        for (int column = 0; column < kinds.length; column++) {
            at = batch.isNull(row, column) ? append(NULL, at) : value(batch, row, column, at);
            room(at, 1)[at++] = '\t';
        }
        out[at - 1] = '\n';
        return at;
    }

    private int value(RowBatch batch, int row, int column, int at) {
        return switch (kinds[column]) {
            case TEXT -> escaped(batch, row, column, at);
            case BINARY -> print(batch, row, column, append(HEX, at));
            case DECIMAL, WIDE_DECIMAL -> withPoint(points[column], at, print(batch, row, column, at));
            case ZONED_TIMESTAMP -> {
                int end = print(batch, row, column, at);
                yield Special.isSpecial(batch.longAt(row, column)) ? end : append(UTC, end);
            }
            default -> print(batch, row, column, at);
        };
    }

    private int print(RowBatch batch, int row, int column, int at) {
        ValuePrinter printer = printers[column];
        return printer.print(batch, row, column, room(at, printer.room(batch, row, column)), at);
    }

    /** In some locales, money takes a full stop for a thousands separator. */
    private int withPoint(byte point, int from, int to) {
        for (int at = from; point != '.' && at < to; at++) {
            out[at] = out[at] == '.' ? point : out[at];
        }
        return to;
    }

    private int escaped(RowBatch batch, int row, int column, int start) {
        refuseNul(batch, row, column);
        byte[] heap = batch.heap();
        int from = batch.offsetAt(row, column);
        int length = batch.lengthAt(row, column);
        byte[] bytes = room(start, Math.multiplyExact(2, length));
        int at = start;
        for (int index = from; index < from + length; index++) {
            byte next = heap[index];
            if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                bytes[at++] = '\\';
                next = (byte) (next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : next);
            }
            bytes[at++] = next;
        }
        return at;
    }

    private int append(byte[] bytes, int at) {
        System.arraycopy(bytes, 0, room(at, bytes.length), at, bytes.length);
        return at + bytes.length;
    }
}
