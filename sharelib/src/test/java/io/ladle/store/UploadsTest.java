package io.ladle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.testing.S3Server;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class UploadsTest {
    private static final int PART = 8 << 20;

    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();
    private final Path file = new Path(bucket + "/my table/day=1+1%/part-é");
    private FileSystem store;
    private Uploads uploads;

    @BeforeEach
    void connect() throws IOException {
        store = file.getFileSystem(s3.conf());
        uploads = new Uploads(store);
    }

    @AfterEach
    void revive() {
        s3.revive();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, PART, 2 * PART + 1})
    void aFileAppearsWholeWhenAnotherProcessCompletesIt(int length) throws IOException {
        byte[] content = content(length);
        long uploaded = s3.bytesUploaded();
        Upload upload = write(uploads.start(file), content);

        assertThat(upload.parts()).hasSize(Math.max(1, (length + PART - 1) / PART));
        assertThat(store.exists(file.getParent())).isFalse();
        assertThat(s3.openUploads(bucket)).isOne();
        assertThat(new Uploads(store).complete(SerializationUtils.clone(upload)))
                .isTrue();
        assertHolds(content);
        assertThat(s3.bytesUploaded() - uploaded).isEqualTo(length);
        assertThat(s3.openUploads(bucket)).isZero();
    }

    @Test
    void aCompletedUploadIsGoneAndItsFileStays() throws IOException {
        Upload upload = write(uploads.start(file), content(10));
        uploads.complete(upload);

        assertThat(uploads.complete(upload)).isFalse();
        uploads.abort(upload);
        assertHolds(content(10));
    }

    @Test
    void anAbortedUploadNeverAppears() throws IOException {
        Upload upload = write(uploads.start(file), content(10));
        uploads.abort(upload);

        assertThat(uploads.complete(upload)).isFalse();
        assertThat(store.exists(file)).isFalse();
        assertThat(s3.openUploads(bucket)).isZero();
    }

    @Test
    void anAbortStopsTheWriter() throws IOException {
        UploadStream out = uploads.start(file);
        uploads.abort(out.upload());

        assertThatThrownBy(out::close).isInstanceOf(FileNotFoundException.class);
        assertThat(out.upload().parts()).isEmpty();
    }

    @Test
    void aRefusedCompletionIsAnErrorAndCanBeRepeated() throws IOException {
        Upload upload = write(uploads.start(file), content(10));
        s3.dieAfter(0);

        assertThatThrownBy(() -> uploads.complete(upload)).hasMessageContaining("ProcessHasDied");
        assertThat(s3.revive()).isTrue();
        assertThat(uploads.complete(upload)).isTrue();
    }

    @Test
    void aStreamThatLostAPartNeverYieldsAnUpload() throws IOException {
        UploadStream out = uploads.start(file);
        s3.dieAfter(0);
        assertThatThrownBy(() -> out.write(content(2 * PART + 1))).hasMessageContaining("ProcessHasDied");
        s3.revive();

        assertThatThrownBy(out::close).hasMessageContaining("lacks a part");
        assertThat(out.upload().parts()).isEmpty();
    }

    @Test
    void aPartThatOutgrowsMemoryIsSentFromDiskAndAgainAfterAPassingFailure() throws IOException {
        byte[] content = content((5 << 20) + 100);
        Semaphore budget = new Semaphore(1 << 20);
        UploadStream out = uploads.start(file, number -> new PartBuffer(5 << 20, budget));
        s3.refuseAfter(0, 3, 500, "InternalError");

        uploads.complete(write(out, content));
        assertThat(s3.revive()).isTrue();
        assertHolds(content);
        assertThat(budget.availablePermits()).isEqualTo(1 << 20);
    }

    @Test
    void tenThousandPartsHoldFiveTerabytes() {
        assertThat(IntStream.rangeClosed(1, 10_000)
                        .mapToLong(PartBuffer::capacity)
                        .sum())
                .isGreaterThan(5_000_000_000_000L);
    }

    @Test
    void onlyAStoreThatHidesPartsSupportsThem() throws IOException {
        Configuration singlePart = s3.conf();
        singlePart.set("fs.s3a.multipart.uploads.enabled", "false");

        assertThat(Uploads.areSupported(store, file)).isTrue();
        assertThat(Uploads.areSupported(FileSystem.getLocal(singlePart), new Path("/")))
                .isFalse();
        try (FileSystem without = FileSystem.newInstance(file.toUri(), singlePart)) {
            assertThat(Uploads.areSupported(without, file)).isFalse();
        }
    }

    @Test
    void aRenameIsACopyThatCanDieBeforeItsDelete() throws IOException {
        uploads.complete(write(uploads.start(file), content(10)));
        long copied = s3.bytesCopied();
        s3.dieAfter(1);

        assertThatThrownBy(() -> store.rename(file, file.suffix("2"))).hasMessageContaining("ProcessHasDied");
        assertThat(store.listStatus(file.getParent())).hasSize(2);
        assertThat(s3.bytesCopied() - copied).isEqualTo(10);
    }

    private void assertHolds(byte[] content) throws IOException {
        try (InputStream in = store.open(file)) {
            assertThat(Arrays.mismatch(in.readAllBytes(), content)).isEqualTo(-1);
        }
    }

    private static Upload write(UploadStream out, byte[] content) throws IOException {
        try (out) {
            for (int at = 0; at < content.length; at += 100_003) {
                out.write(content, at, Math.min(100_003, content.length - at));
            }
        }
        return out.upload();
    }

    private static byte[] content(int length) {
        byte[] content = new byte[length];
        new Random(length).nextBytes(content);
        return content;
    }
}
