package io.ladle.database.sqlserver;

import static io.ladle.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.database.DatabaseTestBase;
import io.ladle.database.Match;
import io.ladle.database.StagedRows;
import io.ladle.database.Table;
import io.ladle.row.BadValueException;
import io.ladle.row.RowWriter;
import io.ladle.row.Schema;
import io.ladle.testing.Rows;
import io.ladle.testing.TestDatabase;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What H2 cannot imitate. The database's code page must be 1252, as it is by default. */
@EnabledIfEnvironmentVariable(named = "LADLE_TEST_SQLSERVER_URL", matches = ".+")
class SqlServerOnlyTest extends DatabaseTestBase {
    @Override
    protected TestDatabase start() {
        return external("SQLSERVER").orElseThrow();
    }

    @Test
    void onlyAKeyThatHoldsForEveryRowIsUnique() throws SQLException {
        String table = create("k INT, plain INT, carried INT, partly INT");
        execute(
                "CREATE UNIQUE INDEX a ON " + table + " (k) INCLUDE (carried)",
                "CREATE INDEX b ON " + table + " (plain) INCLUDE (carried)",
                "CREATE UNIQUE INDEX c ON " + table + " (partly) WHERE partly > 0");

        assertThat(database.catalog().table(table).uniqueColumns()).containsExactly("k");
    }

    @Test
    void aSchemaTypedInAnotherCaseGetsItsStoredSpelling() throws SQLException {
        String table = create("id INT");

        assertThat(database.catalog().table("DBO." + table).name().schema()).isEqualTo("dbo");
    }

    @Test
    void whatTheServerFillsIsKnown() throws SQLException {
        Table table = database.catalog().table(create("id INT IDENTITY, n INT, twice AS n * 2 PERSISTED"));

        assertThat(table.identityColumns()).containsExactly("id");
        assertThat(table.generatedColumns()).containsExactly("twice");
    }

    @Test
    void anInstantThatTheDriverWouldMoveIsRefused() throws SQLException {
        String table = create("v DATETIMEOFFSET");
        execute("INSERT INTO " + table + " VALUES ('1582-10-10 00:00:00 +00:00')");

        assertThatThrownBy(() -> read(all(table))).hasMessageContaining("ten days");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"id,a,b; 1|NULL|NULL|NULL", "id,a; 1|NULL|8|NULL", "id,c; 1|7|8|NULL"})
    void aDefaultFillsOnlyAColumnThatIsNotLoaded(String loaded, String stored) throws Exception {
        String name = create("id INT, a INT DEFAULT 7, b INT DEFAULT 8, c INT");
        Table table = database.catalog().table(name);
        Schema columns = table.schema().select(List.of(loaded.split(",")));
        String[] values = Arrays.copyOf(new String[] {"1"}, columns.width());

        Rows.write(columns, List.of(row(values)), database.sink().load(table, columns));
        database.connection().commit();

        assertThat(server.rows("SELECT * FROM " + name)).containsExactly(stored);
    }

    @ParameterizedTest
    @CsvSource({"NVARCHAR(9), VARCHAR(9)", "DATETIME2(3), DATETIME"})
    void aStagingTableFromWhichTheServerWouldChangeValuesIsRefused(String staged, String wanted) throws SQLException {
        Table staging = database.catalog().table(create("v " + staged));
        Table target = database.catalog().table(create("v " + wanted));
        StagedRows rows = StagedRows.all(List.of(staging), staging.schema());

        assertThatThrownBy(() -> database.publisher().changes().insert(target, rows))
                .hasMessageContaining("Make the tables alike");
    }

    @Test
    void aLoadFiresTriggers() throws Exception {
        String log = create("id INT");
        String table = create("id INT");
        execute("CREATE TRIGGER " + freshName() + " ON " + table + " AFTER INSERT AS INSERT INTO " + log
                + " SELECT id FROM inserted WHERE id > 1");

        assertThat(load(table, List.of(row("1"), row("2"), row("3")))).isEqualTo(3);
        database.connection().commit();

        assertThat(server.rows("SELECT id FROM " + log)).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void anUpdateRowByRowRefusesACharacterThatTheColumnLacks() throws SQLException {
        Table table = database.catalog().table(create("id INT, v VARCHAR(9)"));
        Match match = new Match(List.of("id"), Match.Unmatched.INSERT);
        RowWriter writer = database.publisher().rowByRow().merge(table, table.schema(), match, tally -> {});

        assertThatThrownBy(() -> Rows.write(table.schema(), List.of(row("1", "Ж")), writer))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("code page 1252");
    }

    @Test
    void aProcedureGetsItsValuesUnchangedOrNotAtAll() throws Exception {
        String table = create("id INT, v VARCHAR(9)");
        String name = freshName();
        execute("CREATE PROCEDURE " + name + " @id INT, @v VARCHAR(9) AS INSERT INTO " + table + " VALUES (@id, @v)");
        afterwards("DROP PROCEDURE " + name);
        Table procedure = database.publisher().rowByRow().procedure(name);

        assertThat(procedure.schema().names()).containsExactly("id", "v");
        assertThat(call(procedure, "€")).isEqualTo(1);
        assertThatThrownBy(() -> call(procedure, "Ж")).hasMessageContaining("code page 1252");
        database.connection().commit();
        assertThat(server.rows("SELECT id, v FROM " + table)).containsExactly("1|€");
    }

    private long call(Table procedure, String text) throws Exception {
        return Rows.write(
                procedure.schema(),
                List.of(row("1", text)),
                database.publisher().rowByRow().call(procedure));
    }
}
