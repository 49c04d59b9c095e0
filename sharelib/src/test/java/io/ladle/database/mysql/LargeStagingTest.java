package io.ladle.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.store.RunIdentity;
import io.ladle.testing.Cli;
import io.ladle.testing.MariaDbServer;
import io.ladle.testing.TestDatabase;
import io.ladle.transfer.exporting.ExportFixture;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A user's staging table with so many rows that it is truncated after the commit. */
@Tag("slow")
class LargeStagingTest extends ExportFixture {
    private static final int ROWS = 100_000;
    private static final RunIdentity NIGHTLY = new RunIdentity("nightly", "first");

    private TestDatabase owner;

    @Override
    protected TestDatabase newDatabase() {
        return MariaDbServer.shared().newDatabase();
    }

    @BeforeEach
    void createStagingAndInput() {
        owner = database;
        owner.execute("CREATE TABLE stg LIKE items");
        file("a", lines(1, ROWS));
    }

    @Test
    void isEmptiedWithoutDeletingEachRow() {
        becomeAUserWho("SELECT, INSERT, DELETE, DROP");
        MariaDbServer.shared()
                .superuser()
                .execute("GRANT LOCK TABLES ON "
                        + owner.rows("SELECT DATABASE()").get(0) + ".* TO " + database.user() + "@'127.0.0.1'");
        long before = rowsDeletedByTheServer();

        assertThat(export().rows()).isEqualTo(ROWS);

        assertThat(owner.count("items")).isEqualTo(ROWS);
        assertThat(owner.count("stg")).isZero();
        assertThat(rowsDeletedByTheServer() - before).isLessThan(ROWS);
    }

    @Test
    void itsDeleteTriggerStillFires() {
        owner.execute(
                "CREATE TABLE gone (id INT)",
                "CREATE TRIGGER noting AFTER DELETE ON stg FOR EACH ROW INSERT INTO gone SELECT OLD.id FROM dual WHERE OLD.id = 7");

        export().succeeds();

        assertThat(owner.rows("SELECT id FROM gone")).containsExactly("7");
    }

    @Test
    void isEmptiedForAUserWhoMayNotTruncate() {
        becomeAUserWho("SELECT, INSERT, DELETE");

        export().succeeds();

        assertThat(owner.count("items")).isEqualTo(ROWS);
        assertThat(owner.count("stg")).isZero();
    }

    @Test
    void rowsThatOutliveTheirExportAreNotPublishedAgainAndTheRetryRemovesThem() {
        becomeAUserWho("SELECT, INSERT");
        assertThat(export().succeeds().err()).contains("left behind");
        database = owner;

        assertThat(migrate("--staging-table", "stg").failsWith(1)).contains("has published them");

        owner.execute("INSERT INTO stg VALUES (0, 'foreign', 0)");
        assertThat(export().succeeds().err()).contains("Someone else has changed");
        assertThat(owner.count("stg")).isEqualTo(ROWS + 1);

        owner.execute("DELETE FROM stg WHERE id = 0");
        export().succeeds();
        assertThat(owner.count("items")).isEqualTo(ROWS);
        assertThat(owner.count("stg")).isZero();
    }

    private Cli.Result export() {
        return exportAs(NIGHTLY, Route.STAGED, "--staging-table", "stg");
    }

    private void becomeAUserWho(String onStaging) {
        String user = "'writer_" + Long.toHexString(new Random().nextLong()) + "'@'127.0.0.1'";
        String name = owner.rows("SELECT DATABASE()").get(0);
        owner.execute(
                "CREATE TABLE ladle_receipts (entry_key varchar(100) PRIMARY KEY, revision bigint NOT NULL, document text NOT NULL)");
        MariaDbServer.shared()
                .superuser()
                .execute(
                        "CREATE USER " + user + " IDENTIFIED BY '" + owner.password() + "'",
                        "GRANT SELECT, INSERT ON " + name + ".items TO " + user,
                        "GRANT SELECT, INSERT, UPDATE, DELETE ON " + name + ".ladle_receipts TO " + user,
                        "GRANT " + onStaging + " ON " + name + ".stg TO " + user);
        database = owner.as(user.split("'")[1]);
    }

    private long rowsDeletedByTheServer() {
        return Long.parseLong(owner.rows(
                        "SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'HANDLER_DELETE'")
                .get(0));
    }
}
