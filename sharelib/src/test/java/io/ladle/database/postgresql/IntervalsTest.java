package io.ladle.database.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.TestDatabase;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalsTest {
    private static final TestDatabase SERVER = TestDatabase.postgres();

    /** Each N becomes a whole number, and each F one that may have a fraction. */
    private static final List<String> SPELLINGS = List.of(
            "N years N mons -N days +N:N:F",
            "@ F Weeks F hours F mins ago",
            "F months F d",
            "N decades N centuries N millennia",
            "N secs N ms N microseconds",
            "N milliseconds",
            "Nms",
            "Fh Fm",
            "N-6",
            "-N-0 N N:N:F",
            "N N:N",
            "PNYNMFD",
            "PFMTFHFM",
            "PTFS",
            "PN-6-NTN:N:F");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "interval(0)",
                "interval(2)",
                "interval year",
                "interval year to month",
                "interval day",
                "interval hour",
                "interval day to minute",
                "interval day to second(1)"
            })
    void aValueIsKeptJustWhenTheServerKeepsIt(String type) {
        Random random = new Random(type.hashCode());
        String values =
                Stream.generate(() -> "('" + spell(random) + "')").limit(600).collect(Collectors.joining(","));
        Intervals intervals = new Intervals(type);

        List<String> verdicts =
                SERVER.rows("SELECT v, (v::interval::text = v::interval::%s::text)::text FROM (VALUES %s) t (v)"
                        .formatted(type, values));

        assertThat(verdicts)
                .anyMatch(verdict -> verdict.endsWith("true"))
                .anyMatch(verdict -> verdict.endsWith("false"));
        for (String verdict : verdicts) {
            String value = verdict.substring(0, verdict.indexOf('|'));
            assertThat(value + "|" + intervals.keeps(value.getBytes(UTF_8), 0, value.length()))
                    .isEqualTo(verdict);
        }
    }

    private static String spell(Random random) {
        StringBuilder value = new StringBuilder();
        for (char next : SPELLINGS.get(random.nextInt(SPELLINGS.size())).toCharArray()) {
            if (next == 'N' || next == 'F') {
                value.append(random.nextBoolean() ? 0 : 6 * random.nextInt(5));
                value.append(
                        next == 'F' ? List.of("", "", ".0", ".5", ".25", ".125").get(random.nextInt(6)) : "");
            } else {
                value.append(next);
            }
        }
        return value.toString();
    }
}
