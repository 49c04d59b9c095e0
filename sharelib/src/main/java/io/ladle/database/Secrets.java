package io.ladle.database;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets among connection settings, and masks them in text. */
public final class Secrets {
    private static final String MASK = "****";
    private static final String SECRET_NAME = "[\\w.]*(?:password|passwd|pwd|secret|token)\\d?";
    private static final Pattern SECRET_PROPERTY = Pattern.compile(SECRET_NAME, Pattern.CASE_INSENSITIVE);

    /** The ways in which drivers take a secret inside a URL. Group 1 is the secret. */
    private static final List<Pattern> IN_URL = List.of(
            Pattern.compile("[?&]" + SECRET_NAME + "=([^&]+)", Pattern.CASE_INSENSITIVE),
            Pattern.compile("[;:]\\s*" + SECRET_NAME + "\\s*=(\\{(?:[^}]|}})*+}|[^;]+)", Pattern.CASE_INSENSITIVE),
            Pattern.compile("[(,/]" + SECRET_NAME + "=([^),]+)", Pattern.CASE_INSENSITIVE),
            Pattern.compile("^[^;?@]*//[^/:@;?]+:([^/;?]+)@"),
            Pattern.compile("^jdbc:oracle:\\w+:[^/@]+/(\"[^\"]+\"|[^@]+)@"));

    /** Masking a password such as "a" wherever it occurs would garble a message, and spell the password out. */
    private static final int SHORTEST_MASKED_ANYWHERE = 6;

    private final String url;
    private final List<String> values;

    private Secrets(String url, List<String> values) {
        this.url = url;
        this.values = values;
    }

    static Secrets of(ConnectionSettings settings) {
        List<String> values = new ArrayList<>();
        settings.properties().forEach((name, value) -> {
            if (SECRET_PROPERTY.matcher(name).matches()) {
                values.add(value);
            }
        });
        for (Pattern pattern : IN_URL) {
            pattern.matcher(settings.url()).results().forEach(match -> values.add(match.group(1)));
        }
        values.removeIf(value -> value.length() < SHORTEST_MASKED_ANYWHERE);
        values.sort(Comparator.comparingInt(String::length).reversed());
        return new Secrets(settings.url(), values);
    }

    /** Whether a setting is a secret by its name, or holds a URL with one. */
    public static boolean isSecret(String name, String value) {
        return SECRET_PROPERTY.matcher(name.replace('-', '.')).matches()
                || !maskUrl(value).equals(value);
    }

    public static String maskUrl(String url) {
        String masked = url;
        for (Pattern pattern : IN_URL) {
            masked = pattern.matcher(masked).replaceAll(match -> {
                String whole = match.group();
                return Matcher.quoteReplacement(whole.substring(0, match.start(1) - match.start())
                        + MASK
                        + whole.substring(match.end(1) - match.start()));
            });
        }
        return masked;
    }

    String scrub(String text) {
        String scrubbed = text.replace(url, maskUrl(url));
        for (String value : values) {
            scrubbed = scrubbed.replace(value, MASK);
        }
        return scrubbed;
    }
}
