package io.ladle.row;

import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.testing.Rows;
import java.io.IOException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer            | -2147483648             | bigint           | -2147483648
            bigint             | -32768                  | smallint         | -32768
            bigint             | 12                      | decimal 5 2      | 12.00
            decimal 5 2        | 12.00                   | integer          | 12
            decimal 5 2        | NaN                     | decimal 30 4     | NaN
            decimal 30 4       | -1.5000                 | decimal 3 1      | -1.5
            decimal 30 4       | 1.5000                  | text             | 1.5000
            float              | 0.5                     | double           | 0.5
            double             | 0.1                     | float            | 0.1
            boolean            | true                    | double           | 1.0
            boolean            | true                    | text             | true
            integer            | 0                       | boolean          | false
            text               | héé                     | text 3           | héé
            text               | 2024-02-29              | date             | 2024-02-29
            binary             | 00 ff                   | text             | 00 ff
            date               | infinity                | timestamp        | infinity
            date               | 0044-03-15 BC           | timestamp        | 0044-03-15 00:00:00.0 BC
            timestamp          | 2024-07-01 12:00:00.0   | zoned_timestamp  | 2024-07-01 16:00:00.0
            zoned_timestamp    | 2024-07-01 16:00:00.0   | timestamp        | 2024-07-01 12:00:00.0
            date               | 1970-01-02              | bigint           | 104400000
            date               | 0001-01-01              | bigint           | -62135751600000
            millis             | -62135751600000         | date             | 0001-01-01
            millis             | 18001500                | time             | 00:00:01.5
            millis             | -1                      | timestamp        | 1969-12-31 18:59:59.999
            millis             | -1                      | zoned_timestamp  | 1969-12-31 23:59:59.999
            """)
    void aValueThatTheTargetHoldsArrivesUnchanged(String from, String value, String to, String expected) {
        assertThat(convert(from, value, to, Set.of())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint          | 32768                     | smallint    | RANGE     |
            decimal 5 0     | NaN                       | bigint      | RANGE     |
            decimal 5 2     | 100.00                    | decimal 4 2 | RANGE     |
            decimal 5 2     | 1.25                      | decimal 5 1 | ROUNDING  | 1.3
            bigint          | 9007199254740993          | double      | ROUNDING  | 9.007199254740992E15
            double          | 0.123456789012            | float       | ROUNDING  | 0.12345679
            text            | abcd                      | text 3      | LENGTH    | abc
            binary          | 00 01 02                  | binary 2    | LENGTH    | 00 01
            timestamp       | 2024-01-01 00:00:00.1234  | timestamp 3 | TIME      | 2024-01-01 00:00:00.123
            timestamp       | 2024-01-01 10:00:00.0     | date        | TIME      | 2024-01-01
            zoned_timestamp | 2024-11-03 05:30:00.0     | timestamp   | AMBIGUITY | 2024-11-03 01:30:00.0
            timestamp       | 2024-03-10 02:30:00.0     | bigint      | AMBIGUITY | 1710055800000
            timestamp       | 1970-01-01 00:00:00.0001  | bigint      | TIME      | 18000000
            date            | 1582-10-10                | bigint      | AMBIGUITY | -12218842800000
            date            | infinity                  | bigint      | RANGE     |
            time            | 24:00:00                  | bigint      | RANGE     |
            millis          | 0                         | date        | TIME      | 1969-12-31
            """)
    void aLossIsAnErrorUntilItIsAllowed(String from, String value, String to, Loss loss, String expected) {
        assertThatThrownBy(() -> convert(from, value, to, Set.of()))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(loss.flag());
        assertThat(convert(from, value, to, Set.of(loss))).isEqualTo(expected);
    }

    @Test
    void aPlainNumberIsNoTimestamp() {
        assertThatThrownBy(() -> convert("bigint", "1700000000", "timestamp", Set.of()))
                .hasMessageContaining("is not a timestamp");
    }

    @Test
    void aReaderLeavesBadRowsOutAndKeepsPositions() throws IOException {
        Schema source = Schema.of(column("a", "bigint"));
        Schema target = Schema.of(column("a", "smallint"));
        RowReader counting = new RowReader() {
            private long next = 20_000;

            @Override
            public boolean read(RowBatch batch) {
                for (batch.clear(); next < 32_770 && !batch.isFull(); next++) {
                    batch.setLong(0, next);
                    batch.endRow(next);
                }
                return batch.size() > 0;
            }

            @Override
            public void close() {}
        };
        List<Long> bad = new ArrayList<>();

        List<List<String>> rows = Rows.read(
                target,
                Conversion.byPosition(source, target, ValueRules.STRICT)
                        .reader(counting, (position, problem) -> bad.add(position)));

        assertThat(bad).containsExactly(32_768L, 32_769L);
        assertThat(rows).hasSize(12_768).doesNotHaveDuplicates().endsWith(row("32767"));
    }

    @Test
    void writingToAWiderTargetNamesTheSourceCellAtFault() {
        Schema source = Schema.of(column("n", "integer"), column("T", "text"));
        List<Column> columns = new ArrayList<>(List.of(column("t", "integer")));
        IntStream.range(0, 99).forEach(index -> columns.add(column("absent" + index, "date")));
        RowBatch batch = Rows.batch(
                source,
                IntStream.range(0, 1000)
                        .mapToObj(index -> row("1", index == 900 ? "x" : "" + index))
                        .toList());
        List<List<String>> written = new ArrayList<>();
        RowWriter writer = new RowWriter() {
            @Override
            public void write(RowBatch rows) {
                written.addAll(Rows.of(rows));
            }

            @Override
            public long finish() {
                return written.size();
            }

            @Override
            public void close() {}
        };

        assertThatThrownBy(() -> Conversion.byName(source, new Schema(columns), ValueRules.STRICT)
                        .write(batch, writer))
                .isInstanceOfSatisfying(
                        BadValueException.class,
                        e -> assertThat(List.of(e.row(), e.column())).containsExactly(900, 1));
        assertThat(written.get(500)).startsWith("500", null);
    }

    private static String convert(String from, String value, String to, Set<Loss> losses) {
        Schema source = Schema.of(column("c", from));
        Schema target = Schema.of(column("c", to));
        RowBatch converted = new RowBatch(target);
        Conversion.byPosition(source, target, new ValueRules(NEW_YORK, losses))
                .convert(Rows.batch(source, List.of(row(value))), 0, converted);
        return Rows.of(converted).get(0).get(0);
    }

    private static Column column(String name, String type) {
        if (type.equals("millis")) {
            return new Column(name, ColumnType.of(Kind.BIGINT), true, "", Types.TIMESTAMP, "");
        }
        List<String> words = List.of(type.split(" "));
        Kind kind = Kind.valueOf(words.get(0).toUpperCase(Locale.ROOT));
        if (words.size() == 1) {
            return Column.of(name, ColumnType.of(kind));
        }
        int limit = Integer.parseInt(words.get(1));
        return Column.of(
                name,
                switch (kind) {
                    case DECIMAL -> ColumnType.decimal(limit, Integer.parseInt(words.get(2)));
                    case TEXT -> ColumnType.text(limit);
                    case BINARY -> ColumnType.binary(limit);
                    default -> ColumnType.temporal(kind, limit);
                });
    }
}
