package io.ladle.format;

import io.ladle.row.UsageException;
import java.util.Locale;
import java.util.Optional;

/** The codecs that a user can ask for. Each format applies them in its own way. */
public enum Compression {
    NONE(""),
    GZIP(".gz"),
    SNAPPY(".snappy"),
    ZSTD(".zst"),
    BZIP2(".bz2"),
    DEFLATE(".deflate");

    public static final FileOption<Compression> OPTION =
            new FileOption<>("compression", Compression::named, Compression::shortName);

    private final String extension;

    Compression(String extension) {
        this.extension = extension;
    }

    /** What the settings ask for; empty if they leave it to the format. */
    public static Optional<Compression> of(FileSettings settings) {
        return settings.option(OPTION);
    }

    /** A codec by its short name or by the name of Hadoop's class for it, in any letter case. */
    public static Compression named(String name) {
        String simpleName = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        return switch (simpleName.replaceFirst("codec$", "")) {
            case "none", "uncompressed" -> NONE;
            case "gzip", "gz" -> GZIP;
            case "snappy" -> SNAPPY;
            case "zstd", "zstandard" -> ZSTD;
            case "bzip2", "bz2" -> BZIP2;
            case "deflate", "default", "zlib" -> DEFLATE;
            default ->
                throw new UsageException("Ladle has no codec \"" + name
                        + "\". Give --compression-codec one of gzip, snappy, zstd, bzip2, deflate and none.");
        };
    }

    /** The name in flags and manifests. */
    public String shortName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The ending by which Hadoop knows a file that is compressed as a whole. */
    public String extension() {
        return extension;
    }
}
