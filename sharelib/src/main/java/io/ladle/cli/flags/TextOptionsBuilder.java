package io.ladle.cli.flags;

import io.ladle.format.FileOption;
import io.ladle.format.text.TextOptions;
import io.ladle.row.UsageException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects text options from flags as they were typed, with Sqoop's escapes. A flag that is null changes nothing. */
final class TextOptionsBuilder {
    private final Map<String, String> options = new HashMap<>();

    TextOptionsBuilder delimiters(@Nullable String fields, @Nullable String lines) {
        return character(TextOptions.FIELDS_TERMINATED_BY, fields).character(TextOptions.LINES_TERMINATED_BY, lines);
    }

    TextOptionsBuilder protection(@Nullable String encloser, @Nullable String optional, @Nullable String escape) {
        if (optional != null) {
            options.remove(TextOptions.ENCLOSED_BY.key());
        }
        return characterOrNone(TextOptions.ENCLOSED_BY, encloser)
                .characterOrNone(TextOptions.OPTIONALLY_ENCLOSED_BY, optional)
                .characterOrNone(TextOptions.ESCAPED_BY, escape);
    }

    TextOptionsBuilder nullMarkers(@Nullable String string, @Nullable String nonString) {
        return text(TextOptions.NULL_STRING, string).text(TextOptions.NULL_NON_STRING, nonString);
    }

    TextOptionsBuilder character(FileOption<String> option, @Nullable String typed) {
        return typed == null ? this : put(option, oneCharacter(option, typed));
    }

    /** Sqoop pastes such text into Java source, so Java's escapes apply. What Java would refuse is taken as it is. */
    TextOptionsBuilder text(FileOption<String> option, @Nullable String typed) {
        try {
            return typed == null ? this : put(option, typed.translateEscapes());
        } catch (IllegalArgumentException e) {
            return put(option, typed);
        }
    }

    <T> TextOptionsBuilder put(FileOption<T> option, @Nullable T value) {
        if (value != null) {
            options.put(option.key(), option.printer().apply(value));
        }
        return this;
    }

    Map<String, String> toMap() {
        return options.isEmpty() ? Map.of() : TextOptions.checked(Map.copyOf(options));
    }

    /** To Sqoop, NUL means that there is none. */
    private TextOptionsBuilder characterOrNone(FileOption<String> option, @Nullable String typed) {
        return typed == null
                ? this
                : put(option, typed.isEmpty() ? "" : oneCharacter(option, typed).replace("\0", ""));
    }

    private static String oneCharacter(FileOption<String> option, String typed) {
        if (typed.length() == 1) {
            return typed;
        }
        if (typed.matches("\\\\(0[xX]|x|u)\\p{XDigit}{1,4}")) {
            return Character.toString(Integer.parseInt(typed.replaceFirst("\\\\(0[xX]|x|u)", ""), 16));
        }
        if (typed.matches("\\\\0[0-7]{0,5}")) {
            return Character.toString(Integer.parseInt(typed.substring(1), 8));
        }
        if (typed.matches("\\\\[bnrt\"'\\\\]")) {
            return typed.translateEscapes();
        }
        String advice = typed.matches("\\^[A-Z]")
                ? String.format(Locale.ROOT, " For the control character, type '\\%03o'.", typed.charAt(1) - '@')
                : " Type the character itself, or an escape such as '\\t', '\\001' or '\\0x01'.";
        throw new UsageException("A flag that ends in " + option.key() + " takes one character, and '" + typed
                + "' is not one." + advice);
    }
}
