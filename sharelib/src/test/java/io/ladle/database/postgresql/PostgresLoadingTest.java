package io.ladle.database.postgresql;

import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.database.DatabaseTestBase;
import io.ladle.database.DialectOptions;
import io.ladle.database.Dialects;
import io.ladle.database.Selection;
import io.ladle.database.Table;
import io.ladle.row.BadValueException;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowWriter;
import io.ladle.testing.Rows;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The three ways into a table: binary COPY, text COPY and INSERT. */
class PostgresLoadingTest extends DatabaseTestBase {
    /** Each of these ends a table's definition so that a load takes one of the ways. */
    private static final String BINARY = "way int";

    private static final String TEXT = "way inet";
    private static final String INSERT = "way int[]";

    @Override
    protected TestDatabase start() {
        return TestDatabase.postgres();
    }

    @ParameterizedTest
    @ValueSource(strings = {BINARY, TEXT, INSERT})
    void randomValuesAreStoredAsTheServerWouldParseThemAndComeBack(String way) throws Exception {
        String columns = "id int, a numeric(18,0), b numeric(18,3), c numeric(17,6), d numeric(18,17), e numeric,"
                + " f date, g timestamp, h timestamptz, i float8, j text, k bytea, l uuid, " + way;
        String loaded = table(columns, way);
        String expected = create(columns);
        Random random = new Random(20_240_229);
        List<List<String>> rows =
                IntStream.range(0, 1500).mapToObj(id -> randomRow(id, random)).toList();

        load(loaded, rows);
        database.connection().commit();

        execute(
                "SET TimeZone = UTC",
                "INSERT INTO " + expected + " VALUES "
                        + rows.stream().map(PostgresLoadingTest::asSql).collect(Collectors.joining(", ")));
        assertThat(server.rows("SELECT * FROM " + loaded + " ORDER BY id"))
                .isEqualTo(server.rows("SELECT * FROM " + expected + " ORDER BY id"));
        assertThat(read(Selection.ofQuery("SELECT * FROM " + expected + " ORDER BY id")))
                .isEqualTo(Rows.read(database.catalog().table(expected).schema(), Rows.reader(rows)));
    }

    @ParameterizedTest
    @ValueSource(strings = {BINARY, TEXT, INSERT})
    void specialValuesAndIdentitiesAreKept(String way) throws Exception {
        String table =
                table("id int GENERATED ALWAYS AS IDENTITY, n numeric, t timestamptz, b bytea, s text, " + way, way);
        List<List<String>> rows = List.of(
                row("7", "NaN", "0044-03-15 12:00:00.0 BC", "", "\\.", null),
                row("9", "-Infinity", "-infinity", null, "", null));

        load(table, rows);

        assertThat(read(all(table))).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {BINARY, TEXT, INSERT})
    void aNulCharacterIsRefusedWithItsPlace(String way) throws Exception {
        String table = table("s text, " + way, way);

        for (String value : List.of("\0", "1234567\0 and more", "12345678é\0")) {
            assertThatThrownBy(() -> load(table, List.of(row("fine é", null), row(value, null))))
                    .isInstanceOfSatisfying(
                            BadValueException.class,
                            bad -> assertThat(bad.row()).isEqualTo(1))
                    .hasMessageContaining("NUL");
            database.connection().rollback();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "date, 0000-00-00",
        "date, 5874898-01-01",
        "timestamp, 294277-01-01 00:00:00",
        "time, -01:00:00",
        "uuid, a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1",
        "uuid, a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11f",
        "'numeric(5,-2)', 1234"
    })
    void aValueThatTheTypeCannotKeepIsRefused(String type, String value) throws Exception {
        String table = create("v " + type);

        assertThatThrownBy(() -> load(table, List.of(row(value)))).isInstanceOf(BadValueException.class);
    }

    @Test
    void aColumnThatChangedItsTypeDoesNotTakeTheOldBytes() throws Exception {
        String name = create("v int");
        Table before = database.catalog().table(name);
        execute("ALTER TABLE " + name + " ALTER v TYPE real");

        Rows.write(before.schema(), List.of(row("5")), database.sink().load(before, before.schema()));

        assertThat(read(all(name))).containsExactly(row("5.0"));
    }

    @Test
    void aViewTakesRows() throws Exception {
        String table = create("id int, m money");

        load(createView("SELECT * FROM " + table), List.of(row("1", "2.50")));

        assertThat(read(all(table))).containsExactly(row("1", "2.50"));
    }

    @Test
    void rowsThatATriggerDropsFailTheLoad() throws Exception {
        String table = withTrigger("RETURN CASE WHEN NEW.id > 1 THEN NEW END");

        assertThatThrownBy(() -> load(table, List.of(row("1"), row("2"))))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining("sent 2 rows and counted 1");
    }

    @Test
    void aTriggersNoticesDoNotPileUp() throws Exception {
        String table = withTrigger("RAISE NOTICE '%', repeat('x', 1000); RETURN NEW");

        assertThat(load(table, Collections.nCopies(5000, row("1")))).isEqualTo(5000);
        assertThat((Throwable) database.connection().getWarnings()).isNull();
    }

    @Test
    @Timeout(60)
    void aBadRowEndsALoadThatWouldNeverEnd() throws Exception {
        Table table = database.catalog().table(create("id int CHECK (id > 0)"));
        RowBatch bad = Rows.batch(table.schema(), Collections.nCopies(2000, row("0")));

        try (RowWriter writer = database.sink().load(table, table.schema())) {
            assertThatThrownBy(() -> {
                        while (!Thread.currentThread().isInterrupted()) {
                            writer.write(bad);
                        }
                    })
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("check constraint");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {BINARY, TEXT})
    void valuesLargerThanABatchComeBack(String way) throws Exception {
        String table = table("s text, b bytea, " + way, way);
        List<List<String>> rows = Collections.nCopies(3, row("\\".repeat(1 << 20), "0a" + " ff".repeat(1 << 19), null));

        load(table, rows);

        assertThat(read(all(table)).equals(rows)).isTrue();
    }

    private String table(String columns, String way) throws Exception {
        String table = create(columns);
        if (way.equals(INSERT)) {
            execute(
                    "ALTER TABLE " + table + " ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
                    "CREATE POLICY everyone ON " + table + " USING (true)");
            database.close();
            database = Dialects.open(server.settings(DialectOptions.DEFAULT.withRowSecurity(true)));
        }
        return table;
    }

    private String withTrigger(String body) throws Exception {
        String table = create("id int");
        execute(
                "CREATE FUNCTION " + table + "() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN " + body + "; END$$",
                "CREATE TRIGGER t BEFORE INSERT ON " + table + " FOR EACH ROW EXECUTE FUNCTION " + table + "()");
        return table;
    }

    private static List<String> randomRow(int id, Random random) {
        String timestamp = LocalDateTime.ofEpochSecond(
                        random.nextLong(-62_000_000_000L, 250_000_000_000L),
                        random.nextInt(1_000_000) * 1000,
                        ZoneOffset.UTC)
                .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
        byte[] bytes = new byte[random.nextInt(20)];
        random.nextBytes(bytes);
        List<String> row = new ArrayList<>(List.of(
                decimal(random, 18, 0),
                decimal(random, 18, 3),
                decimal(random, 17, 6),
                decimal(random, 18, 17),
                decimal(random, 60, random.nextInt(70)),
                LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000)).toString(),
                timestamp,
                timestamp,
                Double.toString(Double.longBitsToDouble(random.nextLong())),
                random.ints(random.nextInt(20), 0, 9)
                        .mapToObj(index -> "a\\\t\n\r.Né ".substring(index, index + 1))
                        .collect(Collectors.joining()),
                HexFormat.ofDelimiter(" ").formatHex(bytes),
                new UUID(random.nextLong(), random.nextLong()).toString()));
        row.set(random.nextInt(row.size()), null);
        row.add(0, Integer.toString(id));
        row.add(null);
        return row;
    }

    /** Zeros are common, at either end too, since the format leaves whole groups of them out. */
    private static String decimal(Random random, int precision, int scale) {
        String digits = random.ints(1 + random.nextInt(precision), -9, 10)
                .mapToObj(digit -> Integer.toString(Math.max(0, digit)))
                .collect(Collectors.joining());
        return new BigDecimal(new BigInteger((random.nextBoolean() ? "-" : "") + digits), scale).toPlainString();
    }

    private static String asSql(List<String> row) {
        return IntStream.range(0, row.size())
                .mapToObj(column ->
                        row.get(column) == null ? "NULL" : (column == 11 ? "'\\x" : "'") + row.get(column) + "'")
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
