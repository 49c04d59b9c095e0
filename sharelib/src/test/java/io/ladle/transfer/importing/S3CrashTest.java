package io.ladle.transfer.importing;

import io.ladle.testing.S3Server;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;

/** The crash suite on an S3 server, through Hadoop's connector. Each request that changes something is a step. */
class S3CrashTest extends CrashSuite {
    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();

    @Override
    String uri(String name) {
        return bucket + "/load/" + name;
    }

    @Override
    List<?> settings() {
        return s3.settings();
    }

    @Override
    void dieAfter(int changes) {
        s3.dieAfter(changes);
    }

    @Override
    void stallAfter(int changes, Runnable meanwhile) {
        s3.stallAfter(changes, meanwhile);
    }

    @Override
    boolean revive() {
        return s3.revive();
    }

    @Override
    FileSystem fileSystem() throws IOException {
        return FileSystem.get(URI.create(bucket), s3.conf());
    }

    @Override
    int stride() {
        return 5;
    }
}
