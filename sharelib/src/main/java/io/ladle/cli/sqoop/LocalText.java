package io.ladle.cli.sqoop;

import io.ladle.row.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Small files of settings on the local disk. */
public final class LocalText {
    private static final int MOST_BYTES = 16 << 20;

    private LocalText() {}

    /** Bytes that are not UTF-8 are left for {@link #isGarbled}, since they do no harm in a comment. */
    public static String read(Path file) throws IOException {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw new UsageException("There is no file " + file + " on the local disk.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MOST_BYTES + 1);
            if (content.length > MOST_BYTES) {
                throw new UsageException(file + " is over 16 MiB, which is too large for a file of settings.");
            }
            return StringUtils.removeStart(new String(content, StandardCharsets.UTF_8), "\uFEFF");
        }
    }

    public static Map<String, String> properties(Path file) throws IOException {
        Properties loaded = new Properties();
        try {
            loaded.load(new StringReader(read(file)));
        } catch (IllegalArgumentException e) {
            throw new UsageException(file + " has a \\u that starts no Unicode escape. Write a backslash as \\\\.", e);
        }
        Map<String, String> properties = new TreeMap<>();
        for (String name : loaded.stringPropertyNames()) {
            if (isGarbled(name + loaded.getProperty(name))) {
                throw new UsageException(file + " is not UTF-8 text. Save it as UTF-8.");
            }
            properties.put(name, loaded.getProperty(name));
        }
        return properties;
    }

    static boolean isGarbled(String text) {
        return text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0;
    }
}
