package io.ladle.database.mysql;

import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import org.junit.jupiter.api.Tag;

/** The same, through MySQL's driver. */
@Tag("slow")
class ConnectorJExportTest extends MariaDbExportTest {
    @Override
    protected TestDatabase newDatabase() {
        return MariaDbServer.withMySqlUrl(super.newDatabase());
    }

    @Override
    protected String driver() {
        return "com.mysql.jdbc.Driver";
    }
}
