package io.ladle.format.text;

import io.ladle.format.FileSettings;

/** Whose text a file follows, in what the delimiters leave open. */
enum Flavor {
    /** Sqoop's own. */
    STANDARD("null", ""),
    /** Hive's LazySimpleSerDe. */
    HIVE("\\N", "n\nr\r"),
    /** PostgreSQL's CSV, which Sqoop's direct mode passes through. */
    POSTGRESQL("", ""),
    /** MySQL's values between Sqoop's delimiters, as its direct mode writes them. */
    MYSQL("NULL", "n\nr\r0\0Z\032t\tb\b");

    private final String nullMarker;
    private final String letterEscapes;

    /** @param letterEscapes pairs of a letter and what it stands for after the escape */
    Flavor(String nullMarker, String letterEscapes) {
        this.nullMarker = nullMarker;
        this.letterEscapes = letterEscapes;
    }

    static Flavor of(FileSettings settings) {
        if (settings.isOn(TextOptions.HIVE_SERDE)) {
            return HIVE;
        }
        return switch (direct(settings)) {
            case POSTGRESQL -> POSTGRESQL;
            case MYSQL -> MYSQL;
            case NONE -> STANDARD;
        };
    }

    static TextOptions.Direct direct(FileSettings settings) {
        return settings.option(TextOptions.WRITTEN_DIRECT)
                .or(() -> settings.option(TextOptions.DIRECT))
                .orElse(TextOptions.Direct.NONE);
    }

    String nullMarker() {
        return nullMarker;
    }

    /** What a byte means after the escape. */
    byte unescaped(byte value) {
        int place = letterEscapes.indexOf(value);
        return place >= 0 && place % 2 == 0 ? (byte) letterEscapes.charAt(place + 1) : value;
    }
}
