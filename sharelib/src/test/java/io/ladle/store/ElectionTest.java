package io.ladle.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Conditional creation on S3, whose connector has none. */
@Tag("slow")
class ElectionTest {
    private static final int WRITERS = 5;

    @Test
    void ofWritersThatRaceExactlyOneMakesTheObject() throws IOException {
        S3Server s3 = S3Server.shared();
        Path directory = new Path(s3.newBucket() + "/records");
        Volume volume = Volume.of(directory, s3.conf());
        ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
        for (int round = 0; round < 10; round++) {
            Path object = new Path(directory, round + ".json");
            List<CompletableFuture<Boolean>> outcomes = IntStream.range(0, WRITERS)
                    .mapToObj(writer -> CompletableFuture.supplyAsync(() -> publish(volume, object, writer), pool))
                    .toList();

            List<Boolean> won = outcomes.stream().map(CompletableFuture::join).toList();

            assertThat(won).containsOnlyOnce(true);
            assertThat(volume.read(object).orElseThrow()).containsExactly(won.indexOf(true));
        }
        pool.shutdown();
    }

    private static boolean publish(Volume volume, Path object, int writer) {
        try {
            return volume.publish(object, new byte[] {(byte) writer});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
