package io.ladle.transfer.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RangeChecksumTest {
    @TempDir
    Path scratch;

    @Test
    void theSharesOfAnyRangesMakeTheFilesChecksumHoweverTheyAreRead() throws IOException {
        FileSystem disk = FileSystem.getLocal(new Configuration()).getRaw();
        Random random = new Random(7);
        for (int trial = 0; trial < 200; trial++) {
            byte[] content = new byte[random.nextInt(1 << random.nextInt(1, 21))];
            random.nextBytes(content);
            Path file = Files.write(scratch.resolve("file"), content);
            DataFile data = new DataFile(disk, new org.apache.hadoop.fs.Path(file.toUri()), content.length);
            int combined = 0;
            for (int start = 0, end; start < content.length; start = end) {
                end = random.nextInt(start, content.length) + 1;
                RangeChecksum checksum = new RangeChecksum(data, new FileRange(start, end));
                readHereAndThere(checksum.watched(), random);
                combined ^= checksum.finish();
            }

            CRC32C whole = new CRC32C();
            whole.update(content);
            assertThat(combined).as("trial %d", trial).isEqualTo((int) whole.getValue());
        }
    }

    private static void readHereAndThere(DataFile file, Random random) throws IOException {
        try (FSDataInputStream in = file.open()) {
            for (int reads = random.nextInt(6); reads > 0; reads--) {
                int position = random.nextInt((int) file.length());
                byte[] buffer = new byte[3 + random.nextInt((int) file.length() - position + 1)];
                if (random.nextBoolean()) {
                    in.readFully(position, buffer, 3, buffer.length - 3);
                } else {
                    in.seek(position);
                    in.readFully(buffer, 3, buffer.length - 3);
                }
            }
        }
    }
}
