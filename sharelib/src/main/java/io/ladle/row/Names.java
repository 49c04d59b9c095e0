package io.ladle.row;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Matches a name that a user typed to the names that exist. */
public final class Names {
    private static final int MOST_SUGGESTIONS = 3;

    private Names() {}

    /**
     * The exact match, else the only match in another letter case.
     *
     * @param what "table" or "column", for the message
     * @throws FailureException when nothing matches, with the nearest names, or when several do
     */
    public static String resolve(String what, String typed, Collection<String> names) {
        return find(what, typed, names)
                .orElseThrow(() -> new FailureException(
                        what.equals("column") ? ErrorCode.NO_SUCH_COLUMN : ErrorCode.NO_SUCH_TABLE,
                        "There is no " + what + " \"" + typed + "\"." + suggestion(typed, names)));
    }

    /** As {@link #resolve}, but empty when nothing matches. */
    public static Optional<String> find(String what, String typed, Collection<String> names) {
        if (names.contains(typed)) {
            return Optional.of(typed);
        }
        List<String> matches =
                names.stream().filter(typed::equalsIgnoreCase).distinct().toList();
        if (matches.size() > 1) {
            throw new FailureException("The " + what + " \"" + typed + "\" could be " + String.join(" or ", matches)
                    + ". Type it in the exact letter case.");
        }
        return matches.stream().findFirst();
    }

    /** A sentence, with a leading space, that offers the names nearest to the typed one; empty if none is near. */
    public static String suggestion(String typed, Collection<String> names) {
        int farthest = Math.max(2, typed.length() / 3);
        List<String> near = names.stream()
                .distinct()
                .filter(name -> distance(typed, name) <= farthest)
                .sorted(Comparator.comparingInt(name -> distance(typed, name)))
                .limit(MOST_SUGGESTIONS)
                .toList();
        return near.isEmpty() ? "" : " Did you mean " + String.join(" or ", near) + "?";
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
