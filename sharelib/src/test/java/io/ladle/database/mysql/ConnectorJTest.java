package io.ladle.database.mysql;

import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;

/** The same, through MySQL's driver. */
class ConnectorJTest extends MariaDbTest {
    @Override
    protected TestDatabase start() {
        return MariaDbServer.withMySqlUrl(super.start());
    }
}
