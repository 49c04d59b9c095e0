package io.ladle.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import io.ladle.transfer.exporting.ExportFixture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Loads of several statements, of which one is under way while the next is encoded. */
class LongLoadTest extends ExportFixture {
    private static final int ROWS = 10_000;
    private static final String BODY = "x".repeat(1000);

    private final String[] notes =
            IntStream.range(0, ROWS).mapToObj(id -> id + "," + BODY).toArray(String[]::new);

    @Override
    protected TestDatabase newDatabase() {
        return MariaDbServer.shared().newDatabase();
    }

    @BeforeEach
    void createNotes() {
        database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, body LONGTEXT)");
    }

    @Test
    void everyRowArrivesAroundAHugeOne() {
        int huge = 7 << 20;
        notes[ROWS / 2] = ROWS / 2 + "," + "y".repeat(huge);
        file("a", notes);

        exportTo("notes", Route.STREAM).succeeds();

        assertThat(database.count("notes WHERE body = '" + BODY + "'")).isEqualTo(ROWS - 1);
        assertThat(database.count("notes WHERE body = REPEAT('y', " + huge + ")"))
                .isOne();
    }

    @Test
    void aRowThatTheFirstStatementSkipsFailsTheExport() {
        notes[9] = notes[8];
        file("a", notes);

        assertThat(exportTo("notes", Route.STREAM).failsWith(1)).contains("line 10", "Duplicate");
        assertThat(database.count("notes")).isZero();
    }
}
