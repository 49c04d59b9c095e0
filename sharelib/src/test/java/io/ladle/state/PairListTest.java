package io.ladle.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class PairListTest {

    @Test
    void itAgreesWithPlainLists() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<List<Long>> earlier = somePairs(random);
            List<List<Long>> present = somePairs(random);
            List<List<Long>> unknown = new ArrayList<>(present);
            List<List<Long>> kept = earlier.stream().filter(unknown::remove).toList();

            PairList left = sorted(present).minus(sorted(earlier));

            assertThat(listed(left)).isEqualTo(listed(sorted(unknown)));
            assertThat(listed(PairList.merge(sorted(kept), left))).isEqualTo(listed(sorted(present)));
            assertThat(earlier).allMatch(pair -> sorted(present).count(pair.get(0)) == rows(present, pair));
        }
    }

    @Test
    void aListTooLongForTheHeapIsSortedAndSurvivesTheWayToATask() {
        long[] values = new Random(2).longs(200_000).toArray();
        PairList pairs = new PairList();
        LongStream.of(values).forEach(value -> pairs.add(value, ~value));

        PairList copy = SerializationUtils.roundtrip(pairs.sort());

        Arrays.sort(values);
        assertThat(IntStream.range(0, copy.size()).mapToLong(copy::first).toArray())
                .isEqualTo(values);
        assertThat(IntStream.range(0, copy.size())
                        .mapToLong(index -> ~copy.second(index))
                        .toArray())
                .isEqualTo(values);
    }

    private static List<List<Long>> somePairs(Random random) {
        return Stream.generate(() -> List.of(random.nextLong(-2, 3), random.nextLong(-2, 2)))
                .limit(random.nextInt(12))
                .toList();
    }

    private static long rows(List<List<Long>> pairs, List<Long> ofIdentity) {
        return pairs.stream()
                .filter(pair -> pair.get(0).equals(ofIdentity.get(0)))
                .count();
    }

    private static PairList sorted(List<List<Long>> pairs) {
        PairList list = new PairList();
        pairs.forEach(pair -> list.add(pair.get(0), pair.get(1)));
        return list.sort();
    }

    private static List<List<Long>> listed(PairList pairs) {
        return IntStream.range(0, pairs.size())
                .mapToObj(index -> List.of(pairs.first(index), pairs.second(index)))
                .toList();
    }
}
