package io.ladle.database.postgresql;

import io.ladle.row.Column;
import io.ladle.row.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The binary COPY format. Nothing in a stream names its types, so both sides must agree on them beforehand. */
final class BinaryCopy {
    // How a column is laid out. These are no enum because a switch on one costs two more loads for each value.
    static final int BOOL = 0;
    static final int INT2 = 1;
    static final int INT4 = 2;
    static final int INT8 = 3;
    static final int FLOAT4 = 4;
    static final int NUMERIC = 5;
    static final int WIDE_NUMERIC = 6;
    static final int BYTES = 7;
    static final int TEXT = 8;
    static final int DATE = 9;
    static final int TIME = 10;
    static final int TIMESTAMP = 11;
    static final int UUID = 12;
    static final int JSONB = 13;

    /** The signature, no flags, and no extension. */
    static final String HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0";

    static final int TRAILER = -1;
    static final int NULL = -1;

    /** From 1970 to 2000, where the server starts counting. */
    static final int EPOCH_DAYS = 10_957;

    static final long EPOCH_SECONDS = EPOCH_DAYS * 86_400L;
    static final long MICROS_PER_SECOND = 1_000_000;
    static final int NANOS_PER_MICRO = 1000;

    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private BinaryCopy() {}

    static byte[] header() {
        return HEADER.getBytes(StandardCharsets.ISO_8859_1);
    }

    static int layout(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> BOOL;
            case SMALLINT -> INT2;
            case INTEGER -> INT4;
            // A batch holds a double as its bits.
            case BIGINT, DOUBLE -> INT8;
            case FLOAT -> FLOAT4;
            case DECIMAL -> NUMERIC;
            case WIDE_DECIMAL -> WIDE_NUMERIC;
            case TEXT -> TEXT;
            case BINARY -> BYTES;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP, ZONED_TIMESTAMP -> TIMESTAMP;
        };
    }

    /** The server's type that has the layout of this kind. */
    static String typeName(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> "bool";
            case SMALLINT -> "int2";
            case INTEGER -> "int4";
            case BIGINT -> "int8";
            case FLOAT -> "float4";
            case DOUBLE -> "float8";
            case DECIMAL, WIDE_DECIMAL -> "numeric";
            case TEXT -> "text";
            case BINARY -> "bytea";
            case DATE -> "date";
            case TIME -> "time";
            case TIMESTAMP -> "timestamp";
            case ZONED_TIMESTAMP -> "timestamptz";
        };
    }

    /** What to select so that a column arrives in the layout of its kind. A cast to the type it has costs nothing. */
    static String selected(String name, Column column) {
        if (column.kind() == Kind.TEXT && column.databaseType().equals("inet")) {
            // Its cast to text adds a mask that its own text leaves out.
            return "textin(inet_out(" + name + "))";
        }
        // A cast would trim a char(n), and would make the server rebuild each row just to drop a numeric's limits.
        boolean asItIs = column.kind() == Kind.TEXT
                ? PostgresTypes.isPlainText(column)
                : column.kind().isDecimal() && column.databaseType().startsWith("numeric");
        return asItIs ? name : name + "::" + typeName(column.kind());
    }

    static int shortAt(byte[] bytes, int at) {
        return (short) SHORT.get(bytes, at);
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    static long longAt(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    static void putShort(byte[] bytes, int at, int value) {
        SHORT.set(bytes, at, (short) value);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONG.set(bytes, at, value);
    }
}
