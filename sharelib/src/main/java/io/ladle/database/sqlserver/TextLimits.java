package io.ladle.database.sqlserver;

import io.ladle.database.jdbc.ColumnMapping;
import io.ladle.database.jdbc.Mappings;
import io.ladle.row.BadValueException;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/** Refuses the text that the server would change, and the text that would end a load without naming its row. */
final class TextLimits {
    static final int UTF_8_CODE_PAGE = 65001;

    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private TextLimits() {}

    /** @param codePage counts only for a column that has one */
    static ColumnMapping.Check check(Column column, int codePage) {
        if (column.databaseType().equals("uniqueidentifier")) {
            return (batch, row, index) -> {
                if (!GUID.matcher(Mappings.textAt(batch, row, index)).matches()) {
                    throw Mappings.cannotHold(batch, row, index);
                }
            };
        }
        if (!SqlServerTypes.hasCodePage(column)) {
            return column.databaseType().matches("n(var)?char")
                    ? length(column, String::length, "UTF-16 units")
                    : ColumnMapping.Check.NONE;
        }
        Charset charset = charset(codePage);
        ColumnMapping.Check length = length(column, text -> text.getBytes(charset).length, "bytes");
        return codePage == UTF_8_CODE_PAGE
                ? length
                : characters(charset.newEncoder(), codePage).and(length);
    }

    private static Charset charset(int codePage) {
        // Java's Cp874 and Cp932 to Cp950 are IBM's.
        return codePage == UTF_8_CODE_PAGE
                ? StandardCharsets.UTF_8
                : Charset.forName((codePage > 850 && codePage < 1000 ? "MS" : "Cp") + codePage);
    }

    /** A character that the code page lacks would become a question mark. */
    private static ColumnMapping.Check characters(CharsetEncoder encoder, int codePage) {
        return (batch, row, column) -> {
            String text = Mappings.textAt(batch, row, column);
            boolean ascii = text.length() == batch.lengthAt(row, column);
            if (!ascii && !encoder.canEncode(text)) {
                throw new BadValueException(
                        row,
                        column,
                        text,
                        "has a character that code page " + codePage + " lacks. Load it into an nvarchar.");
            }
        };
    }

    /** A declared length does not count characters. A procedure would cut what is over, and the driver would stop. */
    private static ColumnMapping.Check length(Column target, ToIntFunction<String> measure, String units) {
        int most = target.type().precision();
        if (most == ColumnType.UNBOUNDED) {
            return ColumnMapping.Check.NONE;
        }
        return (batch, row, column) -> {
            // No code page needs more bytes for a character than UTF-8 does.
            if (batch.lengthAt(row, column) > most) {
                String text = Mappings.textAt(batch, row, column);
                int length = measure.applyAsInt(text);
                if (length > most) {
                    throw new BadValueException(
                            row,
                            column,
                            text,
                            "takes %d %s, and %s(%d) holds fewer. Widen the column."
                                    .formatted(length, units, target.databaseType(), most));
                }
            }
        };
    }
}
