package io.ladle.transfer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import java.util.Locale;

/**
 * What a tool has to say when it is done.
 *
 * @param text for people: a transfer's one-line summary, or a listing
 * @param data for programs: {@code --json} prints all of it, and its top-level scalars become Oozie's action data
 */
public record Report(String text, ObjectNode data) {
    private static final String[] BYTE_UNITS = {"kB", "MB", "GB", "TB"};

    public static Report of(String text) {
        return new Report(text, Json.object());
    }

    /** Such as "1 row" or "3,000,000 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Such as "439.2 MB". */
    public static String size(long bytes) {
        if (bytes < 1000) {
            return count(bytes, "byte");
        }
        int unit = Math.min((int) (Math.log10((double) bytes) / 3), BYTE_UNITS.length);
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), BYTE_UNITS[unit - 1]);
    }
}
