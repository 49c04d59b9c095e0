package io.ladle.format.typed;

import io.ladle.format.BadRecords;
import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.FileWriter;
import io.ladle.format.Formats;
import io.ladle.row.FailureException;
import io.ladle.row.Schema;
import io.ladle.testing.Rows;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;

/** Writes and reads local files through the formats' public interface. */
public final class TypedFiles {
    public static final BadRecords FAIL = (position, column, reason) -> {
        throw new FailureException(column + ": " + reason);
    };

    private static final Configuration CONF = new Configuration();

    private TypedFiles() {}

    public static FileWriter create(Path path, Schema schema, FileSettings settings) throws IOException {
        FSDataOutputStream out = new FSDataOutputStream(new BufferedOutputStream(Files.newOutputStream(path)), null);
        return Formats.named(settings.format()).create(out, schema, settings, CONF);
    }

    public static DataFile write(Path path, Schema schema, List<List<String>> rows, FileSettings settings)
            throws IOException {
        long written = Rows.write(schema, rows, create(path, schema, settings));
        if (written != rows.size()) {
            throw new AssertionError("The writer counted " + written + " of " + rows.size() + " rows.");
        }
        return at(path);
    }

    public static DataFile at(Path path) throws IOException {
        return new DataFile(
                FileSystem.getLocal(CONF).getRaw(), new org.apache.hadoop.fs.Path(path.toUri()), Files.size(path));
    }

    /** Reads as an export does that was given no flags. */
    public static List<List<String>> read(DataFile file, Schema wanted) throws IOException {
        return read(file, wanted, FileSettings.of(""));
    }

    public static List<List<String>> read(DataFile file, Schema wanted, FileSettings settings) throws IOException {
        return Rows.read(wanted, Formats.of(file).open(file, FileRange.whole(file), wanted, settings, FAIL));
    }

    public static Schema columns(DataFile file) throws IOException {
        return Formats.of(file).columns(file, Schema.of(), FileSettings.of("")).orElseThrow();
    }
}
