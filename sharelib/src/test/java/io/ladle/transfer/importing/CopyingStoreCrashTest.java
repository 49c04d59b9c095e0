package io.ladle.transfer.importing;

import io.ladle.testing.CopyingFileSystem;
import java.util.List;

/** The crash suite on a store that renames by copy and delete. It also dies and stalls between the two. */
class CopyingStoreCrashTest extends CrashTest {
    @Override
    String uri(String name) {
        return CopyingFileSystem.uri(scratch.resolve(name));
    }

    @Override
    List<?> settings() {
        return CopyingFileSystem.settings();
    }
}
