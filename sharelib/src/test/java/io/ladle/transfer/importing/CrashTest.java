package io.ladle.transfer.importing;

import io.ladle.testing.Cli;
import io.ladle.testing.CrashingFileSystem;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** The crash suite where renames are atomic, as on HDFS. */
class CrashTest extends CrashSuite {
    @Override
    String uri(String name) {
        return CrashingFileSystem.uri(scratch.resolve(name));
    }

    @Override
    List<?> settings() {
        return CrashingFileSystem.settings();
    }

    @Override
    void dieAfter(int changes) {
        CrashingFileSystem.dieAfter(changes);
    }

    @Override
    void stallAfter(int changes, Runnable meanwhile) {
        CrashingFileSystem.stallAfter(changes, meanwhile);
    }

    @Override
    boolean revive() {
        return CrashingFileSystem.revive();
    }

    @Override
    FileSystem fileSystem() throws IOException {
        Configuration conf = new Configuration();
        // Hadoop caches the file system with these settings, and Ladle then gets the same one.
        for (String setting : Cli.words(settings())) {
            String[] pair = setting.substring("-D".length()).split("=", 2);
            conf.set(pair[0], pair[1]);
        }
        return FileSystem.get(URI.create(uri("target")), conf);
    }
}
