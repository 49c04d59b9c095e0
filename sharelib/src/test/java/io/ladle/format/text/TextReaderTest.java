package io.ladle.format.text;

import static io.ladle.format.text.TextFixture.DEFAULTS;
import static io.ladle.format.text.TextFixture.TEXT;
import static io.ladle.format.text.TextFixture.file;
import static io.ladle.format.text.TextFixture.input;
import static io.ladle.format.text.TextFixture.schema;
import static io.ladle.testing.Rows.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.testing.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextReaderTest {
    private static final Schema ORDERS = Schema.of(
            Column.of("id", ColumnType.of(Kind.INTEGER)),
            Column.of("full_name", ColumnType.of(Kind.TEXT)),
            Column.of("day", ColumnType.of(Kind.DATE)),
            Column.of("amount", ColumnType.decimal(9, 2)));
    private static final List<List<String>> ROWS =
            List.of(row("1", "Zoë", "2024-04-03", "1234.50"), row("2", "Bo", null, "7.00"));
    private static final String CLEAN = "1,Zoë,2024-04-03,1234.50\n2,Bo,null,7.00\n";
    private static final String HEADER = "id,full_name,day,amount\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "\uFEFF" + CLEAN,
                "1,Zoë,2024-04-03,1234.50\r\n2,Bo,null,7.00\r\n",
                "1,Zoë,2024-04-03,1234.50\r2,Bo,null,7.00\r",
                "1,Zoë,2024-04-03T00:00:00Z,1234.5\n2,Bo,,7",
                "\n" + CLEAN + "  \n\r\n",
                HEADER + CLEAN,
                "\"id\",\"full_name\",day,amount\n1,\"Zoë\",2024-04-03,1234.50\n2,\"Bo\",,7\n",
                "\uFEFF\"ID\", Full Name ,DAY,Amount\n" + CLEAN,
                "amount,day,id,full_name\n1234.50,2024-04-03,1,Zoë\n7,,2,Bo\n",
                "Orders of April\n\n" + HEADER + CLEAN,
                "Orders,,,\nExported,2024-05-01,,\n,,,\n" + HEADER + CLEAN,
                "id,full_name,day,amount,\n1,Zoë,2024-04-03,1234.50,\n2,Bo,null,7.00,\n",
                "1,Zoë,\"2024-04-03\",\"1234.50\"\n2,Bo,\"\",7.00\n"
            })
    void anOrdinaryFileLoadsLikeACleanOne(String content) throws IOException {
        assertThat(read("orders.txt", content, ORDERS)).isEqualTo(ROWS);
    }

    static Stream<Arguments> ambiguousFiles() {
        return Stream.of(
                arguments(CLEAN.replace(',', ';'), "--input-fields-terminated-by", ";"),
                arguments(CLEAN.replace(',', '\t'), "--input-fields-terminated-by", "\\t"),
                arguments(CLEAN.replace("2024-04-03", "03/04/2024"), "--input-date-format", "dd/MM/yyyy"),
                arguments("1,Zoë,2024-04-03,\"1234,5\"\n2,Bo,null,7\n", "--input-decimal-separator", ","),
                arguments(CLEAN.replace("1234", "1\u00a0234"), "--input-thousands-separator", " "),
                arguments(CLEAN.replace("Bo", "\"Bo\""), "--input-optionally-enclosed-by", "\""),
                arguments(CLEAN.replace("null", "\\N"), "--input-null-non-string", "\\\\N"),
                arguments(CLEAN + ",,,\n", "--input-blank-lines", "skip"),
                arguments("no,who,when,sum\n" + CLEAN, "--input-skip-lines", "1"),
                arguments("3,Al,null,1\n" + HEADER + CLEAN, "--input-skip-lines", "1"),
                arguments((HEADER + CLEAN).replace(",", ", "), "--input-trim", ""));
    }

    @ParameterizedTest
    @MethodSource("ambiguousFiles")
    void anAmbiguousFileNamesTheFlagThatSettlesIt(String content, String flag, String value) throws IOException {
        assertThatThrownBy(() -> read("orders.txt", content, ORDERS))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining(flag);
        assertThat(read("orders.txt", content, ORDERS, (flag + "\n" + value).split("\n")))
                .isEqualTo(ROWS);
    }

    @Test
    void anotherEncodingMustBeNamed() throws IOException {
        DataFile latin = file(directory.resolve("latin.csv"), (HEADER + CLEAN).getBytes(ISO_8859_1));
        DataFile wide = file(directory.resolve("wide.csv"), (HEADER + CLEAN).getBytes(UTF_16));

        assertThatThrownBy(() -> TextFixture.read(latin, ORDERS, DEFAULTS))
                .hasMessageContainingAll("line 2", "full_name", "--input-encoding");
        assertThatThrownBy(() -> TextFixture.read(wide, ORDERS, DEFAULTS))
                .hasMessageContaining("--input-encoding UTF-16");
        assertThat(TextFixture.read(latin, ORDERS, input("--input-encoding", "windows-1252")))
                .isEqualTo(ROWS);
        assertThat(TextFixture.read(wide, ORDERS, input("--input-encoding", "UTF-16")))
                .isEqualTo(ROWS);
    }

    @Test
    void aFilesNameCanSettleItsQuotesAndItsDelimiter() throws IOException {
        assertThat(read("ORDERS.CSV", CLEAN.replace("Bo", "\"Bo\""), ORDERS)).isEqualTo(ROWS);
        assertThat(read("orders.tsv", CLEAN.replace(',', '\t'), ORDERS)).isEqualTo(ROWS);
    }

    @Test
    void strayQuotesNeverMergeRows() throws IOException {
        Schema schema = schema(Kind.INTEGER, Kind.TEXT);
        String content = "1,\"open\n2,shut\"\n";

        assertThatThrownBy(() -> read("part-m-00000", content, schema)).hasMessageContaining("--input-unquoted");
        assertThat(read("part-m-00000", content, schema, "--input-unquoted"))
                .containsExactly(row("1", "\"open"), row("2", "shut\""));
    }

    @Test
    void aQuotedMarkerIsInDoubtWhereEverythingIsQuoted() throws IOException {
        Schema schema = schema(Kind.INTEGER, Kind.TEXT);

        assertThat(read("x.csv", "1,\"null\"\n", schema)).containsExactly(row("1", "null"));
        assertThatThrownBy(() -> read("x.csv", "\"1\",\"null\"\n", schema)).hasMessageContaining("--input-enclosed-by");
        assertThat(read("x.csv", "\"1\",\"null\"\n", schema, "--input-enclosed-by", "\""))
                .containsExactly(row("1", null));
    }

    @Test
    void aRowIsNeverSilentlyTakenForAHeader() throws IOException {
        Schema texts = schema(Kind.TEXT, Kind.TEXT);

        assertThat(read("part-m-00000", "a,b\nc,d\n", texts)).hasSize(2);
        assertThat(read("x.csv", "a,b\nc,d\n", texts)).hasSize(1);
        assertThat(read("x.csv", "a,b\nc,d\n", texts, "--input-no-header")).hasSize(2);
        assertThatThrownBy(() -> read("x.csv", "a,other\nc,d\n", texts)).hasMessageContaining("--input-header");
        assertThatThrownBy(() -> read("x.csv", "a\nc\n", schema(Kind.TEXT))).hasMessageContaining("--input-header");
    }

    @Test
    void aBlankLineMayBeARowOfAOneColumnTable() throws IOException {
        Schema one = schema(Kind.TEXT);

        assertThat(read("part-m-00000", "x\n\n\\.\n", one)).containsExactly(row("x"), row(""), row("\\."));
        assertThatThrownBy(() -> read("x.csv", "x\n\ny\n", one))
                .hasMessageContainingAll("line 2", "--input-blank-lines");
    }

    @Test
    void aSpreadsheetsEmptyRowsAreLeftOutWhereTheyCannotBeRows() throws IOException {
        Schema keyed = Schema.of(
                new Column("id", ColumnType.of(Kind.INTEGER), false, "int", Types.INTEGER, ""), ORDERS.column(1));

        assertThat(read("x.csv", "1,a\n,\n,\n", keyed)).containsExactly(row("1", "a"));
    }

    @Test
    void aRecordPastTheLimitIsRefusedWithoutReadingOn() throws IOException {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                Arrays.fill(bytes, offset, offset + length, (byte) 'x');
                return length;
            }
        };
        TextFile file = new TextFile(file(directory.resolve("x.csv"), new byte[0]), DEFAULTS);

        assertThatThrownBy(() -> file.scan(endless, 0).next()).hasMessageContaining("longer than");
    }

    @Test
    void badRecordsAreReportedAndFoundAgainWhileReadingGoesOn() throws IOException {
        String content =
                "1,\"two\nlines\",null,1\n2,x,2023-02-31,1\n3,x,null\n4,x,null,1,1\n5,\"x\"y,null,1\n6,x,null,1";
        DataFile file = file(directory.resolve("x.csv"), content.getBytes(UTF_8));
        List<Long> positions = new ArrayList<>();
        List<String> columns = new ArrayList<>();

        List<List<String>> rows =
                Rows.read(ORDERS, TEXT.open(file, FileRange.whole(file), ORDERS, DEFAULTS, (at, column, reason) -> {
                    positions.add(at);
                    columns.add(column);
                }));

        assertThat(rows).extracting(row -> row.get(0)).containsExactly("1", "6");
        assertThat(columns).containsExactly("day", "", "", "full_name");
        assertThat(TEXT.locate(file, positions, DEFAULTS))
                .extracting(excerpt -> excerpt.place() + ": " + new String(excerpt.content(), UTF_8))
                .containsExactly(
                        "line 3: 2,x,2023-02-31,1",
                        "line 4: 3,x,null",
                        "line 5: 4,x,null,1,1",
                        "line 6: 5,\"x\"y,null,1");
    }

    @Test
    void anUnclosedQuoteFailsTheReadAtItsLine() {
        assertThatThrownBy(() -> read("x.csv", CLEAN + "3,\"open,null,1\n" + CLEAN.repeat(20_000), ORDERS))
                .hasMessageContainingAll("line 3", "Close any quote");
    }

    @Test
    void aHeaderGivesItsColumnsInItsOwnOrder() throws IOException {
        DataFile file = file(directory.resolve("x.csv"), "Amount,ID,note\n1,2,x\n".getBytes(UTF_8));

        assertThat(TEXT.columns(file, ORDERS, DEFAULTS).orElseThrow().names()).containsExactly("amount", "id", "note");
        assertThat(TextFixture.read(file, ORDERS.select(List.of("id", "amount")), DEFAULTS))
                .containsExactly(row("2", "1.00"));
    }

    @Test
    void mysqlsDirectTextHasBackslashesInDoubt() throws IOException {
        Schema schema = schema(Kind.TEXT, Kind.TEXT, Kind.INTEGER);
        DataFile nulls = file(directory.resolve("part-0"), "\\N,NULL,\\N\n".getBytes(UTF_8));
        DataFile path = file(directory.resolve("part-1"), "a\\tb,x,1\n".getBytes(UTF_8));

        assertThat(TextFixture.read(nulls, schema, DEFAULTS.with(TextOptions.DIRECT, TextOptions.Direct.MYSQL)))
                .containsExactly(row(null, null, null));
        assertThatThrownBy(() ->
                        TextFixture.read(path, schema, DEFAULTS.with(TextOptions.DIRECT, TextOptions.Direct.MYSQL)))
                .hasMessageContaining("--input-escaped-by");
        assertThat(TextFixture.read(
                        path, schema, input("--escaped-by", "\\\\").with(TextOptions.DIRECT, TextOptions.Direct.MYSQL)))
                .containsExactly(row("a\tb", "x", "1"));
    }

    private List<List<String>> read(String name, String content, Schema schema, String... flags) throws IOException {
        return TextFixture.read(file(directory.resolve(name), content.getBytes(UTF_8)), schema, input(flags));
    }
}
