package io.ladle.transfer.exporting;

import io.ladle.testing.TestDatabase;

class PostgresModesTest extends ExportModesSuite {
    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.postgres();
    }
}
