package io.ladle.cli.sqoop;

import io.ladle.row.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.GenericOptionsParser;

/** The options that every Hadoop command takes. Hadoop's parser is slow to load, so it sees only the rare ones. */
public final class GenericOptions {
    public static final Set<String> NAMES =
            Set.of("-D", "-conf", "-fs", "-jt", "-libjars", "-files", "-archives", "-tokenCacheFile");

    private GenericOptions() {}

    /** A file yields to an option, and both to {@code -D}. Otherwise the later wins. */
    public static void apply(List<Flag> flags, Configuration conf) throws IOException {
        List<String> rare = new ArrayList<>();
        for (Flag flag : flags) {
            if (flag.name().equals("-conf")) {
                load(Path.of(flag.text()), conf);
            } else if (!flag.name().equals("-D") && NAMES.contains(flag.name())) {
                // Hadoop takes the first of two.
                rare.addAll(0, List.of(flag.name(), flag.text()));
            }
        }
        if (!rare.isEmpty()) {
            try {
                new GenericOptionsParser(conf, rare.toArray(String[]::new));
            } catch (IllegalArgumentException e) {
                throw new UsageException("A generic option is wrong: " + e.getMessage(), e);
            }
        }
        for (Flag flag : flags) {
            if (flag.name().equals("-D")) {
                String[] setting = flag.text().split("=", 2);
                if (setting.length < 2 || setting[0].isBlank()) {
                    throw new UsageException("-D takes property=value, with no space around the =.");
                }
                conf.set(setting[0], setting[1]);
            }
        }
    }

    /** Added as a resource, a file that is missing would pass unnoticed. */
    private static void load(Path file, Configuration conf) {
        if (!Files.isRegularFile(file)) {
            throw new UsageException("-conf names " + file + ", which is no file on the local disk.");
        }
        Configuration loaded = new Configuration(false);
        loaded.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
        try {
            for (Map.Entry<String, String> setting : loaded) {
                conf.set(setting.getKey(), setting.getValue());
            }
        } catch (RuntimeException e) {
            throw new UsageException(file + " is not Hadoop's XML: " + ExceptionUtils.getRootCauseMessage(e), e);
        }
    }
}
