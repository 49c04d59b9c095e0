package io.ladle.database.mysql;

import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;

/** The same, on a server that forbids LOAD DATA LOCAL, reads backslashes plainly, is not strict, and is not on UTC. */
class WithoutLoadDataTest extends MariaDbTest {
    private MariaDbServer own;

    @Override
    protected TestDatabase start() {
        own = MariaDbServer.start("--local-infile=0", "--sql-mode=NO_BACKSLASH_ESCAPES", "--default-time-zone=+09:00");
        return own.newDatabase();
    }

    @AfterAll
    void stop() {
        own.close();
    }
}
