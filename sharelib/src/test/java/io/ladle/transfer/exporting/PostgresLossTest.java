package io.ladle.transfer.exporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.PostgresServer;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Types that PostgreSQL would round or cut without a word. */
@Tag("slow")
class PostgresLossTest extends ExportFixture {
    private static final List<String> PIPES = List.of("--input-fields-terminated-by", "|");

    /** A type, a value that it keeps, one that it changes, the loss that allows that, and what the server then makes. */
    private static final List<List<String>> CASES = """
            numeric(5,2)[]  | {{1.5,NULL},{2.500,NaN}}  | [0:1]={ 1 , "1.235" }    | rounding | [0:1]={1.00,1.24}
            numeric(5,-2)   | 1200                      | 1234                     | rounding | 1200
            numeric(5,-2)[] | {1200,0,NaN}              | {1234}                   | rounding | {1200}
            real[]          | {0.1,1e+20,-Infinity}     | {16777217}               | rounding | {1.6777216e+07}
            money[]         | {"$1,000.50",-$2.00}      | {$1.005}                 | rounding | {$1.01}
            money           | 1.5                       | 1.005                    | rounding | $1.01
            prices          | {1.25}                    | {1.255}                  | rounding | {1.26}
            price[]         | {1.25}                    | {1.255}                  | rounding | {1.26}
            pricerange      | [1.25,)                   | [1,1.255]                | rounding | [1.00,1.26]
            line_item       | ("a"",1.234",,)           | (a,1.255,)               | rounding | (a,1.26,)
            line_item[]     | {"(a,1,\\"{ab,c}\\")"}    | {"(a,1,\\"{\\"\\"ab \\"\\"}\\")"} | length | {"(a,1.00,{ab})"}
            varchar(2)[]    | {éé ,"a ",null}           | {"ab "}                  | length   | {ab}
            "char"          | a                         | é                        | length   | \\303
            "char"[]        | {a}                       | {ab}                     | length   | {a}
            date[]          | {2024-01-31,infinity}     | {"2024-01-31 10:00"}     | time     | {2024-01-31}
            daterange       | empty                     | ["2024-01-31 10:00",)    | time     | [2024-01-31,)
            time(0)[]       | {24:00:00}                | {10:00:00.6}             | time     | {10:00:01}
            timetz(0)       | 10:00:00.000+02           | 10:00:00.6+02            | time     | 10:00:01+02
            timestamp(0)[]  | {"0044-03-15 10:00:00 BC"} | {2024-01-31T10:00:00.6} | time     | {"2024-01-31 10:00:01"}
            timestamp[]     | {-infinity}               | {2024-01-31T10:00+02}    | time     | {"2024-01-31 10:00:00"}
            tsmultirange    | {}  | {[,2020-01-01), [2024-01-31T10:00:00.0000001,)} | time | {(,"2020-01-01 00:00:00"),["2024-01-31 10:00:00",)}
            interval        | 1 mon -00:00:00.000001    | 00:00:00.0000001         | time     | 00:00:00
            interval(0)     | 1.5 hours                 | 1.5 seconds              | time     | 00:00:02
            interval day    | 1 year 2 days             | 2 days 03:00:00          | time     | 2 days
            interval hour   | 5 hours                   | 3600                     | time     | 3600:00:00
            timetz          | 10:00:00+02               | 2024-01-31 10:00:00+02   | time     | 10:00:00+02
            jsonb           | {"a":{"a":1},"b":{"a":2}} | [{"a":1,"\\u0061":2}]    | ambiguity | [{"a": 2}]
            jsonb[]         | {1}                       | {"{\\"a\\":1,\\"a\\":2}"} | ambiguity | {"{\\"a\\": 2}"}
            hstore          | a=>"b=>1, a=>2", b=>a     | a=>1, "a"=>1             | ambiguity | "a"=>"1"
            point           | (0.1,-1.5e300)            | (9007199254740993,1)     | rounding | (9.007199254740992e+15,1)
            cube            | (1,2),(3,4)               | (9007199254740993)       | rounding | (9.007199254740992e+15)
            seg             | 1.5..2.5                  | 1.23456789               | rounding | 1.23457
            tsvector        | 'a:99999':1A,16383 b      | a:20000                  | length   | 'a':16383
            interval year[] | {P2Y,"24 mons"}           | {P14M}                   | time     | {"1 year"}
            """.lines()
            .map(line -> Stream.of(line.split("\\|")).map(String::strip).toList())
            .toList();

    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.postgres();
    }

    @BeforeEach
    void createTypes() {
        database.execute(
                "CREATE EXTENSION hstore; CREATE EXTENSION cube; CREATE EXTENSION seg",
                "CREATE DOMAIN price AS numeric(5,2)",
                "CREATE DOMAIN prices AS numeric(5,2)[]",
                "CREATE TYPE pricerange AS RANGE (subtype = price)",
                "CREATE TYPE line_item AS (name text, gone int, cost price, tags varchar(2)[])",
                "ALTER TYPE line_item DROP ATTRIBUTE gone",
                "CREATE TABLE amounts (id int PRIMARY KEY, v numeric(5,2)[])");
    }

    /** Every case has a column of its own, and a line in which only that column holds too much. */
    @ParameterizedTest
    @EnumSource
    void eachLossIsRefusedUntilItsKindIsAllowed(Route route) throws IOException {
        database.execute(IntStream.range(0, CASES.size())
                .mapToObj(index -> "c" + index + "_ " + CASES.get(index).get(0))
                .collect(Collectors.joining(", ", "CREATE TABLE typed (id int, ", ")")));
        file(
                "a",
                IntStream.rangeClosed(0, CASES.size())
                        .mapToObj(PostgresLossTest::line)
                        .toArray(String[]::new));
        Path rejects = directory.resolve("rejects");

        assertThat(exportTo("typed", route, PIPES, "--max-rejects", 100, "--reject-dir", rejects)
                        .rows())
                .isOne();

        List<String> reasons = linesUnder(rejects);
        for (int index = 0; index < CASES.size(); index++) {
            List<String> expected = List.of(
                    "c" + index + "_",
                    "line " + (index + 1),
                    "--allow-loss " + CASES.get(index).get(3));
            assertThat(reasons)
                    .as(CASES.get(index).get(0))
                    .anyMatch(reason -> expected.stream().allMatch(reason::contains));
        }

        exportTo("typed", route, PIPES, "--replace", "--allow-loss", "rounding,time,length,ambiguity")
                .succeeds();
        for (int index = 0; index < CASES.size(); index++) {
            assertThat(database.rows("SELECT format('%s', c" + index + "_) FROM typed WHERE id = " + index))
                    .containsExactly(CASES.get(index).get(4));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theErrorNamesTheColumnTheLineAndTheRemedy(Route route) {
        database.execute("CREATE VIEW shown AS SELECT * FROM amounts");
        file("a", "1|{1.25}", "2|{2.5,1.255}");

        for (List<String> target : List.of(
                List.of("amounts"),
                List.of("shown"),
                List.of("amounts", "--update-key", "id", "--update-mode", "allowinsert"),
                List.of("amounts", "--allow-loss", "time,length"))) {
            assertRefused(exportTo(target.get(0), route, PIPES, target.subList(1, target.size())));
        }
        assertThat(database.count("amounts")).isZero();
    }

    @Test
    void statementsForEachRowAreGuardedToo() {
        database.execute(
                "CREATE PROCEDURE take(id int, v prices) LANGUAGE sql AS 'INSERT INTO amounts VALUES (id, v)'");
        file("a", "1|{1.25}", "2|{2.5,1.255}");

        assertRefused(Cli.ladle("export", database.flags(), PIPES, "--call", "take", "--export-dir", input));

        String name = database.rows("SELECT current_database()").get(0);
        database.execute(
                "REVOKE TEMP ON DATABASE " + name + " FROM " + PostgresServer.USER,
                "REVOKE CREATE ON SCHEMA public FROM " + PostgresServer.USER);
        assertRefused(exportTo("amounts", Route.STREAM, PIPES, "--update-key", "id", "--update-mode", "allowinsert"));
    }

    @Test
    void aUsersStagingTableMayNotHoldMoreThanTheTarget() {
        database.execute("CREATE TABLE loose (id int, v numeric[])");
        file("a", "1|{1.255}");

        assertThat(exportTo("amounts", Route.STAGED, PIPES, "--staging-table", "loose")
                        .failsWith(1))
                .contains("column v", "numeric(5,2)[]", "--migrate-sql");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        oid     | 4294967295           | -1
        oid[]   | {1}                  | {-1}
        xid     | 10                   | 010
        xid     | 0                    | 4294967297
        cid     | 1                    | abc
        xid8    | 18446744073709551615 | -1
        tid     | (1,1)                | (-1,1)
        money[] | {"$1,500.00"}        | {"1,5"}
        money[] | {$0.00}              | {""}
        """)
    void aSpellingThatTheServerWouldMisreadIsRefused(String type, String good, String misread) {
        database.execute("CREATE TABLE typed (id int, v " + type + ")");
        file("a", "1|" + good, "2|" + misread);

        assertThat(exportTo("typed", Route.STREAM, PIPES, "--max-rejects", 1)
                        .succeeds()
                        .err())
                .contains("line 2, column v");
        assertThat(database.rows("SELECT v::text FROM typed")).containsExactly(good);
    }

    @Test
    void aNameIsMeasuredInBytes() {
        database.execute("CREATE TABLE names (v name, by_text inet)");
        file("a", "é".repeat(32) + ",null");

        assertThat(exportTo("names", Route.STREAM).failsWith(1)).contains("column v", "--allow-loss length");
    }

    private static void assertRefused(Cli.Result result) {
        assertThat(result.failsWith(1)).contains("column v", "line 2", "\"1.255\"", "--allow-loss rounding");
    }

    private static String line(int id) {
        return IntStream.range(0, CASES.size())
                .mapToObj(index -> CASES.get(index).get(index == id ? 2 : 1))
                .collect(Collectors.joining("|", id + "|", ""));
    }

    private static List<String> linesUnder(Path root) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(each ->
                            Files.isRegularFile(each) && !each.toString().endsWith(".crc"))
                    .toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }
}
