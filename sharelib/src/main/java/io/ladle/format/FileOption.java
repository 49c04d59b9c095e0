package io.ladle.format;

import java.util.function.Function;

/**
 * A key of {@link FileSettings#options} with the type of its value. Manifests store the key and the value's spelling,
 * so neither may change.
 */
public record FileOption<T>(String key, Function<String, T> parser, Function<T, String> printer) {
    /** The text or the character itself, with no escapes. */
    public static FileOption<String> text(String key) {
        return new FileOption<>(key, Function.identity(), Function.identity());
    }

    public static FileOption<Boolean> toggle(String key) {
        return new FileOption<>(key, Boolean::valueOf, String::valueOf);
    }

    /** A toggle that is on where the value is this word. */
    public static FileOption<Boolean> toggle(String key, String word) {
        return new FileOption<>(key, word::equals, on -> on ? word : "");
    }
}
