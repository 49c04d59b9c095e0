package io.ladle.transfer.importing;

import org.junit.jupiter.api.Tag;

/** The same at every step. */
@Tag("long")
class S3EveryStepCrashTest extends S3CrashTest {
    @Override
    int stride() {
        return 1;
    }
}
