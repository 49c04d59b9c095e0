package io.ladle.format.orc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ladle.format.DataFile;
import io.ladle.format.FileSettings;
import io.ladle.format.typed.StoredTypes;
import io.ladle.format.typed.TimestampUnit;
import io.ladle.format.typed.TypedFile;
import io.ladle.format.typed.TypedFormat;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;

/** ORC files. Sqoop has no representation of its own for them. */
public final class OrcFormat extends TypedFormat {
    /** Starts the {@link Column#databaseType} of a file's column that a merge is to write as that very ORC type. */
    static final String EXACT_TYPE = "orc ";

    public OrcFormat() {
        super("ORC", "ORC".getBytes(US_ASCII));
    }

    @Override
    public String name() {
        return "orc";
    }

    /** Many a text starts with ORC. This format goes on with a header that holds a control byte. */
    @Override
    public boolean recognises(byte[] head) {
        return super.recognises(head)
                && IntStream.range(0, head.length).anyMatch(at -> head[at] == 0 || (head[at] > 1 && head[at] < '\t'));
    }

    @Override
    protected Column stored(Column column, FileSettings settings) {
        if (column.databaseType().startsWith(EXACT_TYPE)) {
            return column;
        }
        return switch (column.kind()) {
            case DECIMAL, WIDE_DECIMAL -> StoredTypes.decimal(column);
            case TIME -> StoredTypes.text(column);
            // Neither Spark nor Hive before 4 reads ORC's type for instants.
            case TIMESTAMP, ZONED_TIMESTAMP ->
                column.withType(ColumnType.temporal(Kind.TIMESTAMP, TimestampUnit.NANOS.digits()));
            default -> column;
        };
    }

    @Override
    protected RowWriter writer(FSDataOutputStream out, Schema stored, Map<String, String> notes, FileSettings settings)
            throws IOException {
        return OrcWriter.start(out, stored, notes, settings);
    }

    @Override
    protected TypedFile open(DataFile file) throws IOException {
        return OrcInput.open(file);
    }
}
