package io.ladle.database.mysql;

import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;

/** The same, through MySQL's driver. */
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
