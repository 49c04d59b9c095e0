package io.ladle.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.cli.flags.InputTextFlags;
import io.ladle.format.DataFile;
import io.ladle.format.FileRange;
import io.ladle.format.FileSettings;
import io.ladle.format.FileWriter;
import io.ladle.format.Format;
import io.ladle.format.Formats;
import io.ladle.row.Column;
import io.ladle.row.ColumnType;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import io.ladle.testing.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import picocli.CommandLine;

/** Writes and reads text files through the format's public interface, by settings that flags give. */
final class TextFixture {
    static final Format TEXT = Formats.named(Formats.TEXT);
    static final FileSettings DEFAULTS = FileSettings.of(Formats.TEXT);

    private static final Configuration CONF = new Configuration(false);

    private TextFixture() {}

    record Written(byte[] bytes, Map<String, Long> tallies) {
        String text() {
            return new String(bytes, UTF_8);
        }
    }

    /** Columns named a, b, c and so on. */
    static Schema schema(Kind... kinds) {
        return new Schema(IntStream.range(0, kinds.length)
                .mapToObj(index -> Column.of(Character.toString('a' + index), ColumnType.of(kinds[index])))
                .toList());
    }

    static FileSettings output(String... flags) {
        return withOptions(parse(flags).output.outputOptions());
    }

    static FileSettings input(String... flags) {
        return withOptions(parse(flags).inputOptions());
    }

    static Written write(Schema schema, List<List<String>> rows, FileSettings settings) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        FileWriter writer = TEXT.create(new FSDataOutputStream(bytes, null), schema, settings, CONF);
        Rows.write(schema, rows, writer);
        return new Written(bytes.toByteArray(), writer.tallies());
    }

    static DataFile file(Path path, byte[] content) throws IOException {
        Files.write(path, content);
        RawLocalFileSystem local = new RawLocalFileSystem();
        local.initialize(local.getUri(), CONF);
        return new DataFile(local, new org.apache.hadoop.fs.Path(path.toUri()), content.length);
    }

    static List<List<String>> read(DataFile file, Schema schema, FileSettings settings) throws IOException {
        return read(file, List.of(FileRange.whole(file)), schema, settings);
    }

    /** The first bad record fails the read, with its line and column. */
    static List<List<String>> read(DataFile file, List<FileRange> ranges, Schema schema, FileSettings settings)
            throws IOException {
        List<List<String>> rows = new ArrayList<>();
        for (FileRange range : ranges) {
            rows.addAll(Rows.read(schema, TEXT.open(file, range, schema, settings, (position, column, reason) -> {
                String place =
                        TEXT.locate(file, List.of(position), settings).get(0).place();
                throw new FailureException(place + ", column " + column + ": " + reason);
            })));
        }
        return rows;
    }

    private static InputTextFlags parse(String... flags) {
        InputTextFlags parsed = new InputTextFlags();
        new CommandLine(parsed).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(flags);
        return parsed;
    }

    private static FileSettings withOptions(Map<String, String> options) {
        return new FileSettings(Formats.TEXT, options, DEFAULTS.rules(), DEFAULTS.conventions());
    }
}
