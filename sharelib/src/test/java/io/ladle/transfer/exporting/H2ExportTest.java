package io.ladle.transfer.exporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class H2ExportTest extends ExportModesSuite {
    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.h2(directory);
    }

    @Test
    void aReplacementEmptiesNoChildThroughASynonym() {
        database.execute(
                "INSERT INTO items VALUES (1, 'old', 1)",
                "CREATE TABLE parts (item INTEGER REFERENCES items ON DELETE CASCADE) AS SELECT 1",
                "CREATE SYNONYM alias_of_items FOR items");
        file("a", "1,a,1");

        assertThat(exportTo("alias_of_items", Route.STREAM, "--replace").failsWith(1))
                .contains("foreign key");
        assertThat(database.count("parts")).isOne();
    }

    @Test
    void callsAProcedureForEachRow() {
        database.execute("""
                CREATE ALIAS add_item AS $$
                void add(java.sql.Connection c, int id, String name) throws java.sql.SQLException {
                  c.createStatement().execute("INSERT INTO items VALUES (" + id + ", '" + name + "', 0)");
                }$$""");
        file("a", "1,one", "2,two");

        Cli.ladle("export", database.flags(), "--call", "add_item", "--export-dir", input)
                .succeeds();

        assertThat(items()).containsExactly("1|one|0", "2|two|0");
    }
}
