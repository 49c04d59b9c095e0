package io.ladle.transfer.exporting;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import io.ladle.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which clock SQL sees, on a database that is nine hours ahead of UTC. */
class PostgresZoneTest extends ExportFixture {
    private static final String HOURS_AHEAD =
            "SELECT round(extract(epoch FROM at - (now() AT TIME ZONE 'UTC')) / 3600) FROM events";

    @Override
    protected TestDatabase newDatabase() {
        return TestDatabase.postgres();
    }

    @BeforeEach
    void createEvents() {
        database.execute(
                "ALTER DATABASE " + database.rows("SELECT current_database()").get(0) + " SET timezone = 'Asia/Tokyo'",
                "CREATE TABLE events (id int, instant timestamptz, at timestamp DEFAULT now())");
    }

    @ParameterizedTest
    @EnumSource
    void aDefaultOfNowIsTheServersTimeAndTheFilesStayInUtc(Route route) {
        file("a", "id,instant", "1,2024-01-01 00:00:00");

        exportTo("events", route).succeeds();
        exportTo("events", route, "--migrate-sql", "INSERT INTO events SELECT 2, instant, now() FROM $STAGING s")
                .succeeds();
        file("a", "id,instant", "3,2024-01-01 00:00:00");
        exportTo("events", route, "--time-zone", "UTC").succeeds();

        assertThat(database.rows(HOURS_AHEAD + " ORDER BY id")).containsExactly("9", "9", "0");
        assertThat(database.count("events WHERE instant = '2024-01-01 00:00:00+00'"))
                .isEqualTo(3);
    }

    @Test
    void anInstantThatTheServerReadsNeedsAnOffsetOrANamedZone() {
        database.execute("CREATE TABLE lists (v timestamptz[])");
        file("a", "{2024-01-01T00:00:00}");

        assertThat(exportTo("lists", Route.STREAM).failsWith(1)).contains("--time-zone");
        exportTo("lists", Route.STREAM, "--time-zone", "UTC").succeeds();
        file("a", "{2024-01-01T00:00:00Z}");
        exportTo("lists", Route.STREAM).succeeds();

        assertThat(database.count("lists WHERE v[1] = '2024-01-01 00:00:00+00'"))
                .isEqualTo(2);
    }

    @Test
    void aConditionThatAsksForTheTimeGetsTheServersAndALiteralAloneIsInUtc() {
        database.execute(
                "INSERT INTO events SELECT g, '2024-01-01 00:00:00+00', now() AT TIME ZONE 'Asia/Tokyo' FROM generate_series(1, 9) g");

        assertThat(imported("at <= now()", "-m", 3, "--split-by", "id")).isEqualTo(9);
        assertThat(imported("at <= now()", "--time-zone", "UTC")).isZero();
        assertThat(imported("instant = '2024-01-01 00:00:00' AND 'now()' <> ''"))
                .isEqualTo(9);
    }

    private long imported(String condition, Object... flags) {
        return Cli.ladle(
                        "import",
                        database.readOnly().flags(),
                        "--table",
                        "events",
                        "--where",
                        condition,
                        "--target-dir",
                        directory.resolve("out"),
                        "--delete-target-dir",
                        List.of(flags))
                .rows();
    }
}
