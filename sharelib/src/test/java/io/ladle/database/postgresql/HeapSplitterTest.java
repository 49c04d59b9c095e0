package io.ladle.database.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HeapSplitterTest {
    @Test
    void aShareExceedsTheMeanByAtMostOnePageOfEachLeaf() {
        Random random = new Random(14);
        for (int round = 0; round < 500; round++) {
            long[] leaves = LongStream.generate(() -> random.nextLong(1L << random.nextInt(1, 32)))
                    .limit(random.nextInt(1, 20))
                    .toArray();
            int shares = random.nextInt(2, 30);
            long total = LongStream.of(leaves).sum();

            long[] cuts = HeapSplitter.pageCuts(leaves, shares);

            assertThat(cuts).isSorted().hasSizeLessThan(shares);
            long before = 0;
            for (long cut : LongStream.concat(LongStream.of(cuts), LongStream.of(Long.MAX_VALUE))
                    .toArray()) {
                long below =
                        LongStream.of(leaves).map(pages -> Math.min(pages, cut)).sum();
                assertThat(below - before).isLessThanOrEqualTo(total / shares + 1 + leaves.length);
                before = below;
            }
        }
    }
}
