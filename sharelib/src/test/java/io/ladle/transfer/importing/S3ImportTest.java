package io.ladle.transfer.importing;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.row.ErrorCode;
import io.ladle.testing.Cli;
import io.ladle.testing.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a commit by uploads costs, and what it leaves. */
@Tag("slow")
class S3ImportTest extends DatasetFixture {
    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();
    private final String directory = bucket + "/data/t";

    @AfterEach
    void revive() {
        s3.revive();
    }

    private Cli.Result load(Object... flags) {
        return Cli.ladle(
                "import", s3.settings(), database.readOnly().flags(), "--table", "t", "--target-dir", directory, flags);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--as-parquetfile"})
    void eachByteIsUploadedOnceAndNoneIsCopied(String format) {
        createRows(200_000);
        long uploaded = s3.bytesUploaded();
        long copied = s3.bytesCopied();

        long bytes = Long.parseLong(load(format, "-m", 2, "--incremental", "append", "--state", bucket + "/state/t")
                .data()
                .get("bytes"));

        long records = 100_000;
        assertThat(s3.bytesUploaded() - uploaded).isBetween(bytes, bytes + records);
        assertThat(s3.bytesCopied() - copied).as("only the manifest").isLessThan(3000);
        assertThat(s3.openUploads(bucket)).isZero();
        assertThat(replaceCopy(directory, s3.settings()).rows()).isEqualTo(200_000);
    }

    @Test
    void aFailedImportLeavesNoUploadAndNoObject() throws IOException {
        createRows(50_000);
        database.execute("UPDATE t SET name = CASE WHEN id < 50000 THEN id::text ELSE 'x' END");

        load("--map-column-java", "name=Long", "-m", 2).failsWith(1);

        assertThat(s3.openUploads(bucket)).isZero();
        assertThat(store().listFiles(new Path(bucket + "/"), true).hasNext()).isFalse();
    }

    @Test
    void aCommittedUploadThatTheStoreExpiredStopsTheLoadUntilItIsRefreshed() throws IOException {
        createRows(10);
        Object[] flags = {"--incremental", "append", "--state", bucket + "/state/t"};
        load(flags).succeeds();
        addRows(11, 20);
        expireUploadsOnceCommitted((S3AFileSystem) store());

        refusal(load(flags), ErrorCode.COMMIT_BLOCKED);
        assertThat(refusal(load(flags), ErrorCode.COMMIT_BLOCKED)).contains("--full-refresh", "ladle accept --force");
        refusal(Cli.ladle("accept", s3.settings(), "--dir", directory), ErrorCode.COMMIT_BLOCKED);
        replaceCopy(directory, s3.settings()).failsWith(75);

        load(flags, "--full-refresh").succeeds();
        assertThat(replaceCopy(directory, s3.settings()).rows()).isEqualTo(20);
    }

    @Test
    void aReplacementWhoseUploadIsLostLeavesTheOldFiles() throws IOException {
        createRows(10);
        load().succeeds();
        addRows(11, 20);
        expireUploadsOnceCommitted((S3AFileSystem) store());

        load("--delete-target-dir").failsWith(75);

        assertThat(store().exists(new Path(directory, "_SUCCESS"))).isTrue();
        assertThat(replaceCopy(directory, s3.settings()).rows()).isEqualTo(10);
    }

    @Test
    void aCommitThatWasCutShortIsCompletedWhereItsDirectoryHasBeenMovedTo() throws IOException {
        createRows(4);
        load().succeeds();
        dieOnceOldAndNewFilesAreThere(store());
        assertThat(load("--delete-target-dir").outcome().exitCode()).isNotZero();
        s3.revive();
        String moved = bucket + "/data/moved";
        assertThat(store().rename(new Path(directory), new Path(moved))).isTrue();

        replaceCopy(moved, s3.settings()).failsWith(75);
        Cli.ladle("accept", s3.settings(), "--dir", moved).succeeds();

        assertThat(replaceCopy(moved, s3.settings()).rows()).isEqualTo(4);
    }

    private void dieOnceOldAndNewFilesAreThere(FileSystem store) {
        s3.stallAfter(0, () -> {
            try {
                if (store.globStatus(new Path(directory, "part-*")).length < 2) {
                    dieOnceOldAndNewFilesAreThere(store);
                } else {
                    s3.dieAfter(0);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The first thing that a commit does is to take the marker away. */
    private void expireUploadsOnceCommitted(S3AFileSystem store) {
        s3.stallAfter(0, () -> {
            try {
                if (store.exists(new Path(directory, "_SUCCESS"))) {
                    expireUploadsOnceCommitted(store);
                } else {
                    store.getWriteOperationHelper().abortMultipartUploadsUnderPath("data/");
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private FileSystem store() throws IOException {
        return FileSystem.get(URI.create(bucket), s3.conf());
    }
}
