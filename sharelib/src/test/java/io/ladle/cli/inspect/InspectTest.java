package io.ladle.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectTest {
    private final TestDatabase database = TestDatabase.postgres();

    @BeforeEach
    void createTable() {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, name varchar(6))",
                "INSERT INTO t VALUES (1, 'é'), (2, NULL)",
                "CREATE SCHEMA other",
                "CREATE TABLE other.u (id int)");
    }

    private Cli.Result eval(String sql, Object... flags) {
        return Cli.ladle("eval", database.flags(), "-e", sql, flags);
    }

    @Test
    void evalPrintsRowsAsATableOrAsJson() {
        assertThat(eval("SELECT * FROM t ORDER BY id").succeeds().out()).isEqualTo("""
                ------------------------
                | id          | name   |\s
                ------------------------
                | 1           | é      |\s
                | 2           | (null) |\s
                ------------------------
                """);
        assertThat(eval("SELECT * FROM t ORDER BY id", "--json").succeeds().out())
                .containsIgnoringWhitespaces("\"columns\":[\"id\",\"name\"],\"rows\":[[\"1\",\"é\"],[\"2\",null]]");
    }

    @Test
    void evalCommitsAllItsStatementsOrNone() {
        assertThat(eval("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (2)").failsWith(1))
                .contains("duplicate");
        assertThat(database.count("t")).isEqualTo(2);

        assertThat(eval("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3), (4)")
                        .data())
                .containsEntry("updated", "3");
        assertThat(database.count("t")).isEqualTo(3);
    }

    @Test
    void tablesAndDatabasesAreListedOneToALine() {
        assertThat(Cli.ladle("list-tables", database.flags()).succeeds().out()).isEqualTo("t\n");
        assertThat(Cli.ladle("list-tables", database.flags(), "--", "--schema", "other")
                        .succeeds()
                        .out())
                .isEqualTo("u\n");
        assertThat(Cli.ladle("list-databases", database.flags())
                        .succeeds()
                        .out()
                        .lines())
                .contains(database.rows("SELECT current_database()").get(0));
    }

    @Test
    void bashCompletesAToolsFlags(@TempDir Path scratch) throws IOException {
        Path script = Files.writeString(
                scratch.resolve("completion"),
                Cli.ladle("completion").succeeds().out());
        String typing = "source \"$0\"; COMP_WORDS=(ladle import-all-tables --excl); COMP_CWORD=2;"
                + " COMP_LINE=\"${COMP_WORDS[*]}\"; _complete_ladle; echo \"${COMPREPLY[@]}\"";

        Process bash = new ProcessBuilder("bash", "-c", typing, script.toString()).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo("--exclude-tables\n");
    }
}
