package io.ladle.database.sqlserver;

import io.ladle.testing.TestDatabase;
import io.ladle.transfer.exporting.ExternalExportSuite;

class SqlServerExportTest extends ExternalExportSuite {
    @Override
    protected String product() {
        return "SQLSERVER";
    }

    @Override
    protected TestDatabase standIn() {
        return SqlServerOnH2.create(directory);
    }

    @Override
    protected String identity() {
        return "INTEGER IDENTITY";
    }
}
