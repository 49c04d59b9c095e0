package io.ladle.format.typed;

import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.format.Conventions;
import io.ladle.format.DataFile;
import io.ladle.format.FileSettings;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.Schema;
import io.ladle.row.ValueRules;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the two formats that Sqoop also writes must do besides. */
public abstract class SqoopFormatContract extends TypedFormatContract {
    private static final Schema STAMP = Schema.of(column("at", Kind.TIMESTAMP));

    protected FileSettings sqoopIn(String zone) {
        return new FileSettings(formatName(), Map.of(), new ValueRules(ZoneId.of(zone), Set.of()), Conventions.SQOOP);
    }

    @Test
    void sqoopsRepresentationsAreWrittenAndComeBackInAnotherZone() throws IOException {
        Schema schema = Schema.of(
                Column.of("unit price", ColumnType.decimal(9, 2)),
                column("day", Kind.DATE),
                column("clock", Kind.TIME),
                column("wall", Kind.TIMESTAMP),
                column("instant", Kind.ZONED_TIMESTAMP));
        List<List<String>> rows =
                List.of(row("1.50", "1970-01-02", "09:00:01", "1970-01-01 09:00:00.5", "1970-01-01 00:00:02.0"));

        DataFile file = write(schema, rows, sqoopIn("Asia/Tokyo"));

        Schema stored = TypedFiles.columns(file);
        assertThat(stored.columns())
                .map(Column::kind)
                .containsExactly(Kind.TEXT, Kind.BIGINT, Kind.BIGINT, Kind.BIGINT, Kind.BIGINT);
        assertThat(TypedFiles.read(file, stored)).containsExactly(row("1.50", "54000000", "1000", "500", "2000"));
        assertThat(TypedFiles.read(file, schema)).isEqualTo(rows);
    }

    @Test
    void sqoopsRepresentationsStillLoseNothingSilently() {
        assertThatThrownBy(() -> write(STAMP, List.of(row("2024-01-01 00:00:00.000001")), sqoopIn("UTC")))
                .hasMessageContaining(Loss.TIME.flag());
        assertThatThrownBy(() -> write(STAMP, List.of(row("2024-03-10 02:30:00")), sqoopIn("America/New_York")))
                .hasMessageContaining("skips it");
    }

    @Test
    void nanosecondsAreAnErrorOrAreCut() throws IOException {
        List<List<String>> rows = List.of(row("2024-01-01 00:00:00.123456789"));

        assertThatThrownBy(() -> write(STAMP, rows, settings())).hasMessageContaining(Loss.TIME.flag());
        assertThat(TypedFiles.read(write(STAMP, rows, allowing(Loss.TIME)), STAMP))
                .containsExactly(row("2024-01-01 00:00:00.123456"));
    }
}
