package io.ladle.database.postgresql;

import io.ladle.database.Capability;
import io.ladle.database.DialectSuite;
import io.ladle.database.TypeCase;
import io.ladle.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The suite on a real Greenplum if one is named, else on PostgreSQL posing as Greenplum 6. */
class GreenplumTest extends DialectSuite {
    @Override
    protected TestDatabase start() {
        return external("GREENPLUM")
                .orElseGet(() -> GreenplumSplitterTest.posingAs(GreenplumSplitterTest.GREENPLUM_6, 90_426));
    }

    @Override
    protected Set<Capability> lacks() {
        return database.product().startsWith("Greenplum 6") ? Set.of(Capability.SHARED_SNAPSHOT) : Set.of();
    }

    @Override
    protected void analyze(String table) throws SQLException {
        execute("ANALYZE " + table);
    }

    @Override
    protected List<TypeCase> typeCases() {
        return TypeCase.table("""
                bigint        | -1                  | bigint             | -1
                numeric(15,2) | -1.5                | decimal(15,2)      | -1.50
                text          | 'é'                 | text               | é
                timestamptz   | '2024-11-03 05:30Z' | zoned_timestamp(6) | 2024-11-03 05:30:00.0
                integer[]     | '{1,2}'             | text               | {1,2}
                """);
    }
}
