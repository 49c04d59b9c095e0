package io.ladle.cli.sqoop;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One flag of a command line.
 *
 * @param name its long form with the dashes, however it was typed; empty for a word that belongs to no flag
 * @param value as typed; null for a switch
 */
public record Flag(String name, @Nullable String value) {
    public static Optional<Flag> find(List<Flag> flags, String name) {
        for (Flag flag : flags) {
            if (flag.name.equals(name)) {
                return Optional.of(flag);
            }
        }
        return Optional.empty();
    }

    public static boolean isAmong(List<Flag> flags, String name) {
        return find(flags, name).isPresent();
    }

    /** The value without the double quotes that no shell was there to remove, as in an Oozie action. */
    public String text() {
        return Quotes.strip(Objects.requireNonNullElse(value, ""), '"');
    }

    /** The flag as one argument, which reads back as this flag. */
    public String word() {
        if (value == null) {
            return name;
        }
        return name.isEmpty() || name.equals("-D") ? name + value : name + "=" + value;
    }

    /** The value may be a password. */
    @Override
    public String toString() {
        return name;
    }
}
