package io.ladle.format.typed;

import static io.ladle.testing.Rows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.format.Compression;
import io.ladle.format.DataFile;
import io.ladle.format.Excerpt;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.FileWriter;
import io.ladle.format.Format;
import io.ladle.format.Formats;
import io.ladle.row.BadValueException;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Loss;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.Schema;
import io.ladle.row.ValueRules;
import io.ladle.testing.Rows;
import io.ladle.testing.TypeMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every format that carries a schema must do. */
public abstract class TypedFormatContract {
    protected static final Schema PAIR = Schema.of(column("id", Kind.BIGINT), column("name", Kind.TEXT));

    @TempDir
    protected Path directory;

    protected abstract String formatName();

    protected abstract List<Compression> codecs();

    protected static Column column(String name, Kind kind) {
        return Column.of(name, ColumnType.of(kind));
    }

    protected FileSettings settings() {
        return FileSettings.of(formatName());
    }

    protected DataFile write(Schema schema, List<List<String>> rows, FileSettings settings) throws IOException {
        return TypedFiles.write(path(), schema, rows, settings);
    }

    protected Path path() {
        return directory.resolve("data");
    }

    @Test
    void everyEdgeValueComesBackWhateverTheZonesOfTheTwoJvms() throws IOException {
        TimeZone usual = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
            DataFile file = write(TypeMatrix.SCHEMA, TypeMatrix.edges(), settings());
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));

            assertThat(Formats.of(file).name()).isEqualTo(formatName());
            assertThat(TypedFiles.read(file, TypeMatrix.SCHEMA)).isEqualTo(TypeMatrix.edges());
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @Test
    void randomRowsComeBackThroughEachCodec() throws IOException {
        for (Compression codec : codecs()) {
            List<List<String>> rows = TypeMatrix.random(codec.ordinal(), codec == Compression.SNAPPY ? 50_000 : 3000);
            DataFile file = write(TypeMatrix.SCHEMA, rows, settings().with(Compression.OPTION, codec));

            assertSameRows(TypedFiles.read(file, TypeMatrix.SCHEMA), rows);
        }
    }

    @Test
    void aFileWithNoRowsKeepsItsColumns() throws IOException {
        DataFile file = write(PAIR, List.of(), settings());

        assertThat(Formats.of(file).name()).isEqualTo(formatName());
        assertThat(TypedFiles.columns(file).names()).containsExactly("id", "name");
        assertThat(TypedFiles.read(file, PAIR)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORCHARD,1\nORCA,2\n", "PAR1\tsecond\n", "ORC\u0001x\u0001y\n", "Obj,1\n"})
    void aTextThatStartsLikeAFormatIsNotTakenForIt(String text) {
        assertThat(format().recognises(text.getBytes(UTF_8))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "DATE, infinity",
        "DATE, 0000-00-00",
        "TIMESTAMP, -infinity",
        "TIMESTAMP, 294276-12-31 00:00:00.0",
        "ZONED_TIMESTAMP, infinity",
        "DECIMAL, NaN",
        "WIDE_DECIMAL, NaN"
    })
    void aValueThatTheFormatCannotHoldIsAnErrorOrNull(Kind kind, String value) throws IOException {
        ColumnType type = kind.isDecimal() ? ColumnType.decimal(kind == Kind.DECIMAL ? 9 : 30, 2) : ColumnType.of(kind);
        Schema schema = Schema.of(column("id", Kind.INTEGER), Column.of("odd", type));
        List<List<String>> rows = List.of(row("1", null), row("2", value));

        assertThatThrownBy(() -> write(schema, rows, settings()))
                .hasMessageContainingAll(value, Loss.RANGE.flag())
                .isInstanceOfSatisfying(
                        BadValueException.class,
                        e -> assertThat(List.of(e.row(), e.column())).containsExactly(1, 1));
        assertThat(TypedFiles.read(write(schema, rows, allowing(Loss.RANGE)), schema))
                .containsExactly(row("1", null), row("2", null));
    }

    @Test
    void filesForHiveGiveBackWallClocksAndInstantsInAnyZone() throws IOException {
        Schema schema = Schema.of(
                column("wall", Kind.TIMESTAMP), column("instant", Kind.ZONED_TIMESTAMP), column("clock", Kind.TIME));
        List<List<String>> rows = List.of(row("1800-01-01 00:00:00.125", "2024-01-01 20:00:00.0", "24:00:00"));
        FileSettings hive = settings()
                .with(TypedOptions.FOR_HIVE, true)
                .withRules(new ValueRules(ZoneId.of("Asia/Tokyo"), Set.of()));

        assertThat(TypedFiles.read(write(schema, rows, hive), schema)).isEqualTo(rows);
    }

    @Test
    void columnsAreFoundByNameInAnyOrderAndLetterCase() throws IOException {
        List<String> names = List.of("order id", "1st", "größe", "a.b", "a_b", "`x`,y:z", "Name");
        Schema schema = new Schema(
                names.stream().map(name -> column(name, Kind.INTEGER)).toList());
        DataFile file = write(schema, List.of(row("1", "2", "3", "4", "5", "6", "7")), settings());
        Schema wanted =
                Schema.of(column("NAME", Kind.TEXT), column("a_b", Kind.BIGINT), column("Order Id", Kind.DOUBLE));

        assertThat(TypedFiles.columns(file).names()).isEqualTo(names);
        assertThat(TypedFiles.read(file, wanted)).containsExactly(row("7", "5", "1.0"));
    }

    @Test
    void aMissingColumnIsRefusedUnlessItMayBeNull() throws IOException {
        DataFile file = write(PAIR, List.of(row("1", "a")), settings());
        Schema wanted = Schema.of(column("id", Kind.BIGINT), column("nane", Kind.TEXT));

        assertThatThrownBy(() -> TypedFiles.read(file, wanted)).hasMessageContaining("Did you mean name?");
        assertThat(TypedFiles.read(file, wanted, settings().with(TypedOptions.MISSING_COLUMNS_ARE_NULL, true)))
                .containsExactly(row("1", null));
    }

    @Test
    void twoColumnsOfOneNameAreRefused() {
        assertThatThrownBy(() -> write(Schema.of(PAIR.column(0), PAIR.column(0)), List.of(), settings()))
                .hasMessageContaining("Two columns are named \"id\"");
    }

    @Test
    void aBadRowIsReportedAndCanBeFoundAgain() throws IOException {
        List<List<String>> rows = IntStream.rangeClosed(1, 60_000)
                .mapToObj(id -> row("" + id, id == 35_000 ? "far, too long" : "short"))
                .toList();
        DataFile file = write(PAIR, rows, settings());
        Schema wanted = Schema.of(PAIR.column(0), Column.of("name", ColumnType.text(5)));
        List<Long> positions = new ArrayList<>();

        List<List<String>> read = Rows.read(
                wanted, format().open(file, FileRange.whole(file), wanted, settings(), (position, column, reason) -> {
                    assertThat(column + reason).contains("name", Loss.LENGTH.flag());
                    positions.add(position);
                }));

        assertThat(read).hasSize(59_999);
        assertThat(format().locate(file, positions, settings()))
                .map((Excerpt excerpt) -> excerpt.place() + ": " + new String(excerpt.content(), UTF_8))
                .containsExactly("row 35000: 35000,\"far, too long\"");
    }

    @Test
    void thePartsOfAFileHoldEachRowOnceAtAscendingPositions() throws IOException {
        Schema schema = Schema.of(column("id", Kind.BIGINT), column("noise", Kind.BINARY));
        int count = 1_200_000;
        try (FileWriter writer = TypedFiles.create(path(), schema, settings())) {
            Random random = new Random(1);
            byte[] noise = new byte[64];
            RowBatch batch = new RowBatch(schema);
            for (int id = 0; id < count; writer.write(batch)) {
                for (batch.clear(); id < count && !batch.isFull(); batch.endRow()) {
                    random.nextBytes(noise);
                    batch.setLong(0, id++);
                    batch.setBytes(1, noise);
                }
            }
            writer.finish();
        }
        DataFile file = TypedFiles.at(path());
        Schema ids = schema.select(List.of("id"));

        List<FileRange> parts = format().split(file, 3_000_001, settings());

        assertThat(parts).hasSizeGreaterThan(1);
        long next = 0;
        long position = -1;
        RowBatch batch = new RowBatch(ids);
        for (FileRange part : parts) {
            try (RowReader reader = format().open(file, part, ids, settings(), TypedFiles.FAIL)) {
                while (reader.read(batch)) {
                    for (int row = 0; row < batch.size(); row++, next++) {
                        if (batch.longAt(row, 0) != next || batch.positionAt(row) <= position) {
                            throw new AssertionError("Row " + next + " is out of place in " + part);
                        }
                        position = batch.positionAt(row);
                    }
                }
            }
        }
        assertThat(next).isEqualTo(count);
        assertThat(position).isLessThan(1L << 40);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 17, 5000})
    void aFileThatIsCutShortIsRefused(int missingBytes) throws IOException {
        write(TypeMatrix.SCHEMA, TypeMatrix.random(7, 3000), settings());
        byte[] whole = Files.readAllBytes(path());
        Files.write(path(), Arrays.copyOf(whole, whole.length - missingBytes));

        assertThatThrownBy(() -> TypedFiles.read(TypedFiles.at(path()), TypeMatrix.SCHEMA))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining(path() + " cannot be read as");
    }

    protected FileSettings allowing(Loss loss) {
        return settings().withRules(new ValueRules(ZoneOffset.UTC, Set.of(loss)));
    }

    protected Format format() {
        return Formats.named(formatName());
    }

    /** Shows only the first row that differs. */
    protected static void assertSameRows(List<List<String>> actual, List<List<String>> expected) {
        assertThat(actual.size()).isEqualTo(expected.size());
        IntStream.range(0, actual.size())
                .filter(row -> !actual.get(row).equals(expected.get(row)))
                .findFirst()
                .ifPresent(row -> assertThat(actual.get(row)).as("row " + row).isEqualTo(expected.get(row)));
    }
}
