package io.ladle.database.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.database.DatabaseTestBase;
import io.ladle.database.Splitting;
import io.ladle.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL poses as Greenplum 7 here, with an ordinary column for the segment. */
class GreenplumSplitterTest extends DatabaseTestBase {
    static final String GREENPLUM_6 = "PostgreSQL 9.4.26 (Greenplum Database 6.21.0 build commit:0) on x86_64";
    private static final String GREENPLUM_7 = "PostgreSQL 12.12 (Greenplum Database 7.1.0 build commit:0) on x86_64";

    /** A database of four segments that gives this banner and this version of PostgreSQL as its own. */
    static TestDatabase posingAs(String banner, int version) {
        TestDatabase database = TestDatabase.postgres();
        database.execute(
                "CREATE FUNCTION public.version() RETURNS text RETURN '" + banner + "'",
                "CREATE FUNCTION public.current_setting(name text) RETURNS text RETURN CASE name WHEN"
                        + " 'server_version_num' THEN '" + version + "' ELSE pg_catalog.current_setting(name) END",
                "CREATE VIEW gp_segment_configuration AS SELECT generate_series(-1, 3) AS content, 'p' AS role",
                "ALTER DATABASE " + database.rows("SELECT current_database()").get(0)
                        + " SET search_path = public, pg_catalog");
        return database;
    }

    @Override
    protected TestDatabase start() {
        return posingAs(GREENPLUM_7, 120_012);
    }

    @ParameterizedTest
    @CsvSource({
        GREENPLUM_6 + ", Greenplum 6.21.0, false",
        GREENPLUM_7 + ", Greenplum 7.1.0, true",
        "PostgreSQL 14.4 (Apache Cloudberry 2.0.0-incubating build 1), Apache Cloudberry 2.0.0, true",
        "PostgreSQL 14.4 (Cloudberry Database 1.6.0 build 1), Cloudberry 1.6.0, true",
        "PostgreSQL 15.7 (Debian 15.7-0+deb12u1) on x86_64, PostgreSQL 15.7, true"
    })
    void theBannerNamesTheProductAndWhetherItsSnapshotsHold(String banner, String product, boolean shares) {
        Server described = new Server(banner, 150_007, false, List.of(), 2, ".", null);

        assertThat(described.product()).isEqualTo(product);
        assertThat(described.sharesSnapshots()).isEqualTo(shares);
    }

    @Test
    void aTableIsDividedBySegment() throws Exception {
        String table = create("id int, gp_segment_id int");
        fill(table, 1000, id -> values(id, id % 4));

        Plan plan = plan(all(table), Splitting.into(8));

        assertThat(plan.method()).isEqualTo("segments under one snapshot");
        assertEachOnce(plan.readAll(), 1000);
        assertBalanced(plan.readAll(), 4);
    }

    @Test
    void aTableWithNoSegmentColumnIsDividedByKeyAndNeverByCtid() throws Exception {
        String table = create("id int PRIMARY KEY");
        fill(table, 5000, DatabaseTestBase::values);

        Plan plan = plan(all(table), Splitting.into(2));

        assertThat(plan.method()).isEqualTo("ranges of id under one snapshot");
        assertEachOnce(plan.readAll(), 5000);
    }
}
