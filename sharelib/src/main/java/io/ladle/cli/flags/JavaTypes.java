package io.ladle.cli.flags;

import io.ladle.row.Kind;
import io.ladle.row.UsageException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the Java types of {@code --map-column-java} as kinds. */
public final class JavaTypes {
    private JavaTypes() {}

    public static Map<String, Kind> kinds(Map<String, String> typeByColumn) {
        Map<String, Kind> kinds = new LinkedHashMap<>();
        typeByColumn.forEach((column, type) -> kinds.put(column.strip(), kind(type.strip())));
        return kinds;
    }

    private static Kind kind(String type) {
        return switch (type.substring(type.lastIndexOf('.') + 1)) {
            case "String" -> Kind.TEXT;
            case "Boolean" -> Kind.BOOLEAN;
            case "Integer" -> Kind.INTEGER;
            case "Long" -> Kind.BIGINT;
            case "Float" -> Kind.FLOAT;
            case "Double" -> Kind.DOUBLE;
            case "BigDecimal" -> Kind.WIDE_DECIMAL;
            case "Date" -> Kind.DATE;
            case "Time" -> Kind.TIME;
            case "Timestamp" -> Kind.TIMESTAMP;
            case "BytesWritable" -> Kind.BINARY;
            default ->
                throw new UsageException(
                        "--map-column-java has no type \"" + type + "\". It takes String, Boolean, Integer,"
                                + " Long, Float, Double, BigDecimal, Date, Time, Timestamp and BytesWritable.");
        };
    }
}
