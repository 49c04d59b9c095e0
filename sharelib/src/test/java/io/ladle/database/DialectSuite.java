package io.ladle.database;

import static io.ladle.database.Capability.EMPTY_STRINGS;
import static io.ladle.database.Capability.ESTIMATES;
import static io.ladle.database.Capability.QUOTES_IN_NAMES;
import static io.ladle.database.Capability.SCHEMAS;
import static io.ladle.database.Capability.VISIBLE_WRITERS;
import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.ladle.row.Column;
import io.ladle.row.FailureException;
import io.ladle.row.RowBatch;
import io.ladle.row.RowReader;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.testing.Cli;
import io.ladle.testing.DataFiles;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every dialect must do. A database's test extends this, gives its type cases, and names each {@link Capability}
 * that it lacks. This last part covers names, keys and loading.
 */
public abstract class DialectSuite extends SplitSuite {
    /** Brings the table's statistics up to date. */
    protected void analyze(String table) throws SQLException {}

    @Test
    void aTableIsFoundInAnyLetterCaseWithOrWithoutItsSchema() throws Exception {
        String name = create("b INTEGER NOT NULL, a INTEGER NOT NULL, u INTEGER UNIQUE, PRIMARY KEY (a, b)");
        Table table = database.catalog().table(name.toUpperCase(Locale.ROOT));

        assertThat(database.catalog().table(name)).isEqualTo(table);
        assertThat(database.catalog().table(table.name().toString().toUpperCase(Locale.ROOT)))
                .isEqualTo(table);
        assertThat(database.catalog().table(database.syntax().quote(table.name())))
                .isEqualTo(table);
        assertThat(table.primaryKey()).map(String::toLowerCase).containsExactly("a", "b");
        assertThat(table.uniqueColumns()).map(String::toLowerCase).containsExactly("u");
        assertThat(table.schema().columns()).map(Column::nullable).containsExactly(false, false, true);
    }

    @Test
    void aMissingTableSuggestsNearNamesAndLeavesTheTransactionUsable() throws Exception {
        String name = numbers(1);
        TableName stored = database.catalog().table(name).name();

        assertThatThrownBy(() -> database.catalog().table(name + "s"))
                .isInstanceOf(FailureException.class)
                .hasMessageContaining("Did you mean " + stored.name());
        assertThat(database.catalog().find(stored.sibling("ladle_________%"))).isEmpty();
        assertThat(read(all(name))).hasSize(1);
    }

    @Test
    void theListOfTablesLeavesOutViews() throws Exception {
        String table = numbers(0);
        String view = createView("SELECT id FROM " + table);

        assertThat(database.catalog().tables())
                .map(name -> name.name().toLowerCase(Locale.ROOT))
                .contains(table)
                .doesNotContain(view);
    }

    @Test
    void theSchemaOptionSaysWhereToLook() throws Exception {
        needs(SCHEMAS);
        String schema = freshName();
        execute("CREATE SCHEMA " + schema);
        afterwards("DROP SCHEMA " + schema);
        create(schema + ".orders", "id INTEGER");

        try (Database other =
                Dialects.open(server.settings(DialectOptions.DEFAULT.withSchema(schema.toUpperCase(Locale.ROOT))))) {
            TableName found = other.catalog().table("Orders").name();
            assertThat(found.toString()).isEqualToIgnoringCase(schema + ".orders");
            assertThat(other.catalog().tables()).containsExactly(found);
        }
    }

    @Test
    void oddNamesStayNames() throws Exception {
        String odd = "a.b c';--?é" + (has(QUOTES_IN_NAMES) ? "\"`]" : "");
        Syntax syntax = database.syntax();
        String name = freshName() + odd;
        create(
                syntax.quote(name),
                syntax.quote(odd) + " INTEGER NOT NULL PRIMARY KEY, " + syntax.quote("select") + " INTEGER");

        load(name, numbered(1, 40));
        database.connection().commit();

        assertThat(database.catalog().table(name).schema().names()).containsExactly(odd, "select");
        assertEachOnce(plan(all(name), by(odd, 2)).readAll(), 40);
    }

    @Test
    void aQueryReachesTheDatabaseAsItWasWritten() throws Exception {
        String query = "SELECT 'a  b $CONDITIONS; -- )' AS s /* it's $CONDITIONS ( */ FROM " + numbers(5)
                + " WHERE id < 2 AND $CONDITIONS ; -- done";

        assertThat(read(Selection.ofQuery(query))).containsExactly(row("a  b $CONDITIONS; -- )"));
    }

    @Test
    void aConditionMayUseAColumnThatIsNotSelected() throws Exception {
        String table = numbers(25);
        List<String> id = List.of(database.catalog().table(table).primaryKey().get(0));

        for (Selection origin : List.of(all(table), Selection.ofQuery("SELECT * FROM " + table))) {
            assertThat(read(origin.columns(id).where("n = 3")))
                    .containsExactlyInAnyOrder(row("3"), row("13"), row("23"));
        }
    }

    @Test
    void keysAreCountedInOrderWithoutNulls() throws Exception {
        String table = create("k INTEGER");
        fill(table, 6, id -> values(id % 3 == 0 ? null : (Object) (10 - 5 * id)));
        Selection rows = all(table);
        Column key = database.catalog().describe(rows).column(0);
        Source source = database.source();

        assertThat(source.count(rows)).isEqualTo(6);
        assertThat(source.nthKey(rows, key, 1)).contains("-15");
        assertThat(source.nthKey(rows, key, 4)).contains("5");
        assertThat(source.nthKey(rows, key, 5)).isEmpty();
        assertThat(source.greatestKey(rows.where("k < 5"), key)).contains("0");
        assertThat(source.greatestKey(rows.where("k > 5"), key)).isEmpty();
    }

    @Test
    void theServersClockIsAnInstant() throws Exception {
        assertThat(Duration.between(database.source().now(), Instant.now()).abs())
                .isLessThan(Duration.ofMinutes(10));
    }

    @Test
    void anEstimateIsNearTheTruth() throws Exception {
        needs(ESTIMATES);
        String table = numbers(2000);
        analyze(table);

        Estimate estimate = database.source().estimate(all(table));

        assertThat(estimate.rows()).isBetween(1000L, 4000L);
        assertThat(estimate.bytes()).isGreaterThan(estimate.rows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "batch", "changed"})
    void rowsThatArriveBehindTheMarkComeOnce(String column, @TempDir Path directory) throws Exception {
        String table = create("id INTEGER PRIMARY KEY, batch INTEGER, changed DATE");
        Object[] load = {
            "import",
            server.flags(),
            "--table",
            table,
            "--check-column",
            column,
            "--target-dir",
            directory.resolve("out"),
            "--state",
            directory.resolve("state"),
            "--append",
            "--incremental",
            column.equals("changed") ? "lastmodified" : "append"
        };
        IntFunction<Object[]> row = id -> values(
                id, id / 2, java.sql.Date.valueOf(LocalDate.of(2024, 1, 1).plusDays(id / 50)));
        fill(table, 3, number -> row.apply(70 * number));
        Cli.ladle(load).succeeds();
        fill(table, 3, number -> row.apply(71 * number));

        assertThat(Cli.ladle(load).data()).containsEntry("rows", "3");
        assertThat(Cli.ladle(load).rows()).isZero();
        assertThat(DataFiles.ids(directory.resolve("out"))).containsExactly(70L, 71L, 140L, 142L, 210L, 213L);
    }

    @Test
    void anOpenWriterIsWaitedForOrSaidToBeInvisible() throws Exception {
        if (server.url().contains("/test_") && server.url().matches("jdbc:(mysql|mariadb):.*")) {
            database.close();
            database = Dialects.open(server.withUser(MariaDbServer.WATCHER).settings());
        }
        String table = numbers(3);
        Selection rows = all(table);
        Column key = database.catalog().describe(rows).column("id");

        try (Connection writer = server.connect();
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute("INSERT INTO " + table + " VALUES (0, 0)");
            assertThat(database.source().awaitWriters(rows, key, Duration.ofMillis(300)))
                    .isInstanceOf(has(VISIBLE_WRITERS) ? OpenWriters.StillOpen.class : OpenWriters.Invisible.class);
            writer.commit();
        }
        assertThat(database.source().awaitWriters(rows, key, Duration.ofSeconds(30)))
                .isInstanceOf(has(VISIBLE_WRITERS) ? OpenWriters.Ended.class : OpenWriters.Invisible.class);
    }

    @Test
    void aLoadCommitsNothing() throws Exception {
        String table = numbers(0);

        assertThat(load(table, numbered(1, 10_000))).isEqualTo(10_000);
        database.close();

        assertThat(server.count(table)).isZero();
    }

    @Test
    void columnsThatAreNotLoadedTakeTheirDefaultsAndNullStaysNull() throws Exception {
        String name = create("a INTEGER DEFAULT 7, b INTEGER DEFAULT 8, c INTEGER");
        Table table = database.catalog().table(name);
        Schema columns = table.schema().select(List.of("c", "b"));

        Rows.write(columns, List.of(row("1", null)), database.sink().load(table, columns));
        database.connection().commit();

        assertThat(server.rows("SELECT a, b, c FROM " + name)).containsExactly("7|NULL|1");
    }

    @Test
    void textThatLooksLikeNullOrLikeTheEndOfDataStaysText() throws Exception {
        String table = create("v VARCHAR(20)");
        List<List<String>> rows = List.of(
                row(has(EMPTY_STRINGS) ? "" : " "),
                row((String) null),
                row("null"),
                row("\\N"),
                row("\\."),
                row("a\tb\r\nc,\\"));

        load(table, rows);

        assertThat(read(all(table))).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void afterARefusedRowTheConnectionCanReturnToASavepoint() throws Exception {
        String table = numbers(0);
        load(table, numbered(1, 5));
        Savepoint before = database.connection().setSavepoint();

        IOException failure = catchThrowableOfType(IOException.class, () -> load(table, numbered(-5000, 1)));
        database.connection().rollback(before);
        database.connection().commit();

        assertThat(database.explain((SQLException) failure.getCause())).isInstanceOf(FailureException.class);
        assertThat(server.count(table)).isEqualTo(5);
    }

    @Test
    void aWriterThatIsClosedEarlyLeavesTheConnectionUsable() throws Exception {
        String name = numbers(2);
        Table table = database.catalog().table(name);

        try (RowWriter writer = database.sink().load(table, table.schema())) {
            writer.write(Rows.batch(table.schema(), numbered(3, 9)));
        }
        database.connection().rollback();

        assertThat(read(all(name))).hasSize(2);
    }

    @Test
    void aReaderThatIsClosedEarlyLeavesTheConnectionUsable() throws Exception {
        String table = numbers(200);
        Selection many = Selection.ofQuery("SELECT a.id FROM " + table + " a, " + table + " b");
        Schema schema = database.catalog().describe(many);

        try (RowReader reader = database.source().read(database.source().query(many, Snapshot.UNSHARED), schema)) {
            assertThat(reader.read(new RowBatch(schema))).isTrue();
        }
        database.connection().rollback();

        assertThat(read(all(table))).hasSize(200);
    }

    protected static List<List<String>> numbered(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> row(Integer.toString(id), "0"))
                .toList();
    }
}
