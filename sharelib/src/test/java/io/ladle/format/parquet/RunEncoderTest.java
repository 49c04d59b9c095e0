package io.ladle.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.format.typed.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.junit.jupiter.api.Test;

class RunEncoderTest {
    @Test
    void parquetJavaAndLadleBothDecodeRunsOfEveryWidth() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            int width = 1 + random.nextInt(16);
            char[] values = new char[1 + random.nextInt(2000)];
            for (int at = 0, end; at < values.length; at = end) {
                end = Math.min(values.length, at + 1 + (random.nextInt(50) == 0 ? random.nextInt(700) : 0));
                Arrays.fill(values, at, end, (char) random.nextInt(1 << width));
            }
            ByteSink out = new ByteSink();
            RunEncoder.encode(values, values.length, width, out);

            RunLengthBitPackingHybridDecoder library =
                    new RunLengthBitPackingHybridDecoder(width, new ByteArrayInputStream(out.array(), 0, out.size()));
            int[] theirs = new int[values.length];
            for (int index = 0; index < values.length; index++) {
                theirs[index] = library.readInt();
            }
            int[] ours = new int[values.length];
            new RunDecoder(out.array(), 0, out.size(), width).read(ours, ours.length);

            int[] expected = IntStream.range(0, values.length)
                    .map(index -> values[index])
                    .toArray();
            assertThat(theirs).isEqualTo(expected);
            assertThat(ours).isEqualTo(expected);
        }
    }
}
