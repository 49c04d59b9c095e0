package io.ladle.row;

import java.util.Locale;

/** The kinds of change to a value that {@code --allow-loss} can permit. Without it, each is an error. */
public enum Loss {
    /** A number has more digits after the point than the target keeps. It is rounded half up. */
    ROUNDING,
    /** A time has a finer fraction than the target keeps, or a timestamp goes into a date. The rest is cut. */
    TIME,
    /** A text or binary value is longer than the target allows, and is cut; or shorter than a fixed binary, and is filled. */
    LENGTH,
    /** The target has no way to hold the value, such as {@code infinity} or a zero date. It becomes NULL. */
    RANGE,
    /** A reader of the file could take the value for something else, such as a text that spells the NULL marker. */
    AMBIGUITY;

    /** The words that allow this loss. */
    public String flag() {
        return "--allow-loss " + name().toLowerCase(Locale.ROOT);
    }

    /** A sentence, with a leading space, that offers this loss, such as " Pass --allow-loss length to cut it." */
    public String remedy(String effect) {
        return " Pass " + flag() + " to " + effect + ".";
    }
}
