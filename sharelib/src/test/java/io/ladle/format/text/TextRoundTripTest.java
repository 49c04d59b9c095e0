package io.ladle.format.text;

import static io.ladle.format.text.TextFixture.DEFAULTS;
import static io.ladle.format.text.TextFixture.TEXT;
import static io.ladle.format.text.TextFixture.file;
import static io.ladle.format.text.TextFixture.read;
import static io.ladle.format.text.TextFixture.schema;
import static io.ladle.format.text.TextFixture.write;
import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.format.Compression;
import io.ladle.format.DataFile;
import io.ladle.format.FileOption;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.text.TextFixture.Written;
import io.ladle.row.BadValueException;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.row.UsageException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TextRoundTripTest {
    private static final String[] PIECES = {
        ",",
        "\t",
        "|",
        "\001",
        "þ",
        "ü",
        " ",
        "\n",
        "\r",
        "\r\n",
        "\"",
        "'",
        "\\",
        "\\N",
        "\\.",
        "null",
        "NULL",
        "n",
        "0",
        "\0",
        "\uFEFF",
        "日本",
        "some longer words",
        "a",
        "b"
    };
    private static final Schema NUMBERED = schema(Kind.INTEGER, Kind.TEXT);

    @TempDir
    Path directory;

    @Test
    void underAnyOptionsRowsComeBackOrTheWriterRefusesThem() throws IOException {
        int cameBack = 0;
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            Schema schema = randomSchema(random);
            List<List<String>> rows = randomRows(schema, 1 + random.nextInt(3), random);
            FileSettings settings = randomSettings(random);
            Written written;
            try {
                written = write(schema, rows, settings);
            } catch (BadValueException | UsageException refusal) {
                assertThat(refusal).hasMessageFindingMatch("--|Hive|delimiter");
                continue;
            }
            DataFile file = file(directory.resolve("part-m-00000"), written.bytes());
            String context = "seed " + seed + ", " + settings.options() + ", " + written.text();
            FileSettings recorded = TEXT.recorded(settings, written.tallies());
            assertThat(readOrFailure(file, schema, recorded)).as(context).isEqualTo(rows);
            assertThat(readOrFailure(
                            file,
                            schema,
                            recorded.with(
                                    TextOptions.DIRECT,
                                    random.nextBoolean() ? TextOptions.Direct.POSTGRESQL : TextOptions.Direct.MYSQL)))
                    .as("with --direct on the export, " + context)
                    .isEqualTo(rows);
            Object withoutManifest = readOrFailure(file, schema, settings);
            if (!(withoutManifest instanceof String message && message.contains("--input-"))) {
                assertThat(withoutManifest).as("without a manifest, " + context).isEqualTo(rows);
            }
            cameBack++;
        }
        assertThat(cameBack).isGreaterThan(1500);
    }

    @Test
    void everyRecordIsInExactlyOneRange() throws IOException {
        List<FileSettings> protections = List.of(
                DEFAULTS,
                DEFAULTS.with(TextOptions.ESCAPED_BY, "\\"),
                DEFAULTS.with(TextOptions.ENCLOSED_BY, "'").with(TextOptions.ESCAPED_BY, "\\"),
                DEFAULTS.with(TextOptions.DIRECT, TextOptions.Direct.POSTGRESQL));
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            List<List<String>> rows = randomRows(NUMBERED, 300, random);
            FileSettings settings = protections.get(seed % protections.size());
            Written written = write(NUMBERED, rows, settings);
            FileSettings recorded = TEXT.recorded(settings, written.tallies());
            DataFile file = file(directory.resolve("part-m-00000"), written.bytes());

            List<FileRange> ranges = TEXT.split(file, 20 + random.nextInt(500), recorded);

            assertThat(ranges).hasSizeGreaterThan(2);
            assertThat(read(file, ranges, NUMBERED, recorded))
                    .as("seed " + seed)
                    .isEqualTo(rows);
        }
    }

    @Test
    void aCutInsideAValueThatLooksLikeRowsIsNoticed() throws IOException {
        List<List<String>> rows = List.of(row("1", "x\n" + "2,inner row\n".repeat(50_000) + "y"), row("3", "z"));
        DataFile file = file(
                directory.resolve("nested.csv"), write(NUMBERED, rows, DEFAULTS).bytes());
        FileSettings multiline = DEFAULTS.with(TextOptions.MULTILINE, true);

        assertThatThrownBy(() -> read(file, TEXT.split(file, 100_000, DEFAULTS), NUMBERED, DEFAULTS))
                .hasMessageContaining("--input-multiline");
        assertThat(read(file, TEXT.split(file, 100_000, multiline), NUMBERED, multiline))
                .isEqualTo(rows);
    }

    @Test
    void rowsLargerThanEveryBufferComeBack() throws IOException {
        Schema schema = schema(Kind.TEXT, Kind.BINARY, Kind.TEXT);
        List<List<String>> rows = List.of(
                row("x".repeat(700_000), "ab ".repeat(400_000) + "cd", "\",".repeat(500_000)), row("a", "", "b"));

        assertThat(read(
                        file(
                                directory.resolve("part-0"),
                                write(schema, rows, DEFAULTS).bytes()),
                        schema,
                        DEFAULTS))
                .isEqualTo(rows);
    }

    @ParameterizedTest
    @EnumSource(value = Compression.class, names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void aCompressedFileIsReadWholeOrNotAtAll(Compression compression) throws IOException {
        FileSettings settings = DEFAULTS.with(Compression.OPTION, compression);
        byte[] bytes = write(NUMBERED, manyRows(), settings).bytes();
        Path path = directory.resolve("part-m-00000" + TEXT.extension(settings));
        byte[] twice = Arrays.copyOf(bytes, 2 * bytes.length);
        System.arraycopy(bytes, 0, twice, bytes.length, bytes.length);

        DataFile joined = file(path, twice);
        assertThat(read(joined, TEXT.split(joined, 1000, DEFAULTS), NUMBERED, DEFAULTS))
                .isEqualTo(
                        Stream.of(manyRows(), manyRows()).flatMap(List::stream).toList());
        for (int length : new int[] {bytes.length / 2, bytes.length - 3}) {
            DataFile cut = file(path, Arrays.copyOf(bytes, length));
            assertThatThrownBy(() -> read(cut, NUMBERED, DEFAULTS)).hasMessageContaining("cut short");
        }
        assertThat(read(file(path, write(NUMBERED, List.of(), settings).bytes()), NUMBERED, DEFAULTS))
                .isEmpty();
    }

    /** Hadoop's zstd codec needs its native library, so it cannot take part. */
    @ParameterizedTest
    @EnumSource(
            value = Compression.class,
            names = {"GZIP", "SNAPPY", "BZIP2", "DEFLATE"})
    void hadoopsCodecsAndOursReadEachOthersFiles(Compression compression) throws IOException {
        Path path = directory.resolve("part-m-00000" + compression.extension());
        CompressionCodec codec =
                new CompressionCodecFactory(new Configuration()).getCodec(new org.apache.hadoop.fs.Path(path.toUri()));
        byte[] plain = write(NUMBERED, manyRows(), DEFAULTS).bytes();
        byte[] ours = write(
                        NUMBERED,
                        manyRows(),
                        DEFAULTS.with(
                                Compression.OPTION,
                                Compression.named(codec.getClass().getName())))
                .bytes();
        ByteArrayOutputStream theirs = new ByteArrayOutputStream();
        try (OutputStream out = codec.createOutputStream(theirs)) {
            out.write(plain);
        }

        assertThat(codec.createInputStream(new ByteArrayInputStream(ours)).readAllBytes())
                .isEqualTo(plain);
        assertThat(read(file(path, theirs.toByteArray()), NUMBERED, DEFAULTS)).isEqualTo(manyRows());
    }

    private static Object readOrFailure(DataFile file, Schema schema, FileSettings settings) throws IOException {
        try {
            return read(file, schema, settings);
        } catch (FailureException e) {
            return e.getMessage();
        }
    }

    private static List<List<String>> manyRows() {
        return IntStream.range(0, 20_000)
                .mapToObj(id -> row("" + id, "row number " + id))
                .toList();
    }

    private static FileSettings randomSettings(Random random) {
        String[][] choices = {
            {TextOptions.FIELDS_TERMINATED_BY.key(), ",", "\t", "|", "\001", "þ", " ", ":", "\0"},
            {TextOptions.LINES_TERMINATED_BY.key(), "\n", "\r", "|", "\002"},
            {random.nextBoolean() ? TextOptions.ENCLOSED_BY.key() : TextOptions.OPTIONALLY_ENCLOSED_BY.key(), "\"", "'"
            },
            {TextOptions.ESCAPED_BY.key(), "\\", "\\", "\""},
            {TextOptions.NULL_STRING.key(), "", "\\N", "n", "\\"},
            {TextOptions.NULL_NON_STRING.key(), "", "\\N", "0"},
            random.nextInt(3) == 0
                    ? new String[] {TextOptions.HIVE_SERDE.key(), "hive"}
                    : new String[] {TextOptions.DIRECT.key(), "postgresql", "mysql"},
            {TextOptions.ESCAPE_CRLF.key(), "true"}
        };
        FileSettings settings = DEFAULTS;
        for (String[] choice : choices) {
            if (random.nextInt(5) < 2) {
                settings = settings.with(FileOption.text(choice[0]), choice[1 + random.nextInt(choice.length - 1)]);
            }
        }
        return settings;
    }

    private static Schema randomSchema(Random random) {
        Kind[] kinds = Kind.values();
        return schema(Stream.generate(() -> random.nextBoolean() ? Kind.TEXT : kinds[random.nextInt(kinds.length)])
                .limit(1 + random.nextInt(4))
                .toArray(Kind[]::new));
    }

    private static List<List<String>> randomRows(Schema schema, int count, Random random) {
        return Stream.generate(() -> schema.columns().stream()
                        .map(column -> random.nextInt(6) == 0 ? null : randomValue(column.kind(), random))
                        .toList())
                .limit(count)
                .toList();
    }

    private static String randomValue(Kind kind, Random random) {
        return switch (kind) {
            case BOOLEAN -> pick(random, "true", "false");
            case SMALLINT, INTEGER, BIGINT -> pick(random, "0", "-7", "12345");
            case FLOAT, DOUBLE -> pick(random, "0.0", "-0.0", "1.5E-7", "1.0E20", "123.25", "NaN", "-Infinity");
            case DECIMAL, WIDE_DECIMAL -> pick(random, "0", "-1.50", "NaN");
            case BINARY -> pick(random, "", "00", "9e e9 65", "2c 0a ff");
            case DATE -> pick(random, "2024-02-29", "0044-03-15 BC", "infinity");
            case TIME -> pick(random, "00:00:00", "-100:00:00.5");
            case TIMESTAMP, ZONED_TIMESTAMP ->
                pick(
                        random,
                        "2024-01-02 03:04:05.0",
                        "0044-03-15 03:04:05.123456 BC",
                        "-infinity",
                        "0000-00-00 00:00:00.0");
            case TEXT ->
                Stream.generate(() -> pick(random, PIECES))
                        .limit(random.nextInt(4))
                        .collect(Collectors.joining());
        };
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
