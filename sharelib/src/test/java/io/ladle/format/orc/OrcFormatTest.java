package io.ladle.format.orc;

import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.format.Compression;
import io.ladle.format.DataFile;
import io.ladle.format.typed.TypedFiles;
import io.ladle.format.typed.TypedFormatContract;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.Schema;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrcFormatTest extends TypedFormatContract {
    private static final Schema STAMP = Schema.of(column("at", Kind.TIMESTAMP));

    @Override
    protected String formatName() {
        return "orc";
    }

    @Override
    protected List<Compression> codecs() {
        return List.of(Compression.NONE, Compression.GZIP, Compression.SNAPPY, Compression.ZSTD);
    }

    @Test
    void nanosecondsAndLongTimesAreKept() throws IOException {
        Schema schema = Schema.of(STAMP.column(0), column("span", Kind.TIME));
        List<List<String>> rows = List.of(
                row("1960-01-01 00:00:00.123456789", "-100:00:00"), row("1969-12-31 23:59:59.000999", "24:00:00"));

        assertThat(TypedFiles.read(write(schema, rows, settings()), schema)).isEqualTo(rows);
    }

    @Test
    void theSecondThatOrcMisreadsIsAnErrorOrIsCut() throws IOException {
        List<List<String>> rows = List.of(row("1969-12-31 23:59:59.5"));

        assertThatThrownBy(() -> write(STAMP, rows, settings())).hasMessageContaining(Loss.TIME.flag());
        assertThat(TypedFiles.read(write(STAMP, rows, allowing(Loss.TIME)), STAMP))
                .containsExactly(row("1969-12-31 23:59:59.0"));
    }

    @Test
    void hivesUnnamedColumnsAreReadByPosition() throws IOException {
        Schema unnamed = Schema.of(column("_col0", Kind.INTEGER), column("_col1", Kind.TEXT));
        DataFile file = write(unnamed, List.of(row("1", "a")), settings());

        assertThat(format().columns(file, PAIR, settings()).orElseThrow().names())
                .containsExactly("id", "name");
        assertThat(TypedFiles.read(file, PAIR)).containsExactly(row("1", "a"));
        assertThatThrownBy(() -> TypedFiles.read(file, STAMP)).hasMessageContaining("2 columns with no names");
    }
}
