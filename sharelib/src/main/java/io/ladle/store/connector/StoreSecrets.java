package io.ladle.store.connector;

import io.ladle.row.UsageException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Finds the keys and tokens of object stores among Hadoop's settings. */
public final class StoreSecrets {
    private static final String MASK = "****";

    /** S3A's settings can have a bucket in the middle, and Azure's an account at the end. */
    private static final Pattern NAME = Pattern.compile(String.join(
            "|",
            "fs\\.s3[an]?\\.(.*\\.)?(secret\\.key|session\\.(key|token)|(server-side-)?encryption[.-]key|proxy\\.password"
                    + "|awsSecretAccessKey)",
            "fs\\.azure\\.(account\\.key|sas(?!\\.(token\\.provider|token\\.renew|expiry)))(\\..*)?",
            "fs\\.azure\\.account\\.oauth2\\.(client\\.secret|user\\.password|refresh\\.token(?!\\.endpoint))(\\..*)?",
            "fs\\.azure\\.(client-provided-encryption-key|encryption\\.encoded\\.client-provided-key)(\\..*)?",
            "(fs\\.gs|google\\.cloud)\\.(.*\\.)?(private\\.key|client\\.secret|refresh\\.token|encryption\\.key"
                    + "|proxy\\.password)"));

    private static final Pattern KEYS_IN_URL = Pattern.compile("\\bs3[an]?://[^/:@\\s]+:[^@\\s]+@");

    /** Masking a shorter one wherever it occurs would garble a message. No store issues such keys. */
    private static final int SHORTEST_MASKED = 8;

    private StoreSecrets() {}

    public static boolean isSecret(String name) {
        return NAME.matcher(name).matches();
    }

    /** The secret settings, by name. */
    public static Map<String, String> of(Configuration conf) {
        Map<String, String> secrets = new TreeMap<>();
        for (Map.Entry<String, String> setting : conf) {
            if (isSecret(setting.getKey())) {
                secrets.put(setting.getKey(), setting.getValue());
            }
        }
        return secrets;
    }

    public static String scrub(String text, Configuration conf) {
        List<String> values;
        try {
            values = of(conf).values().stream()
                    .filter(value -> value.length() >= SHORTEST_MASKED)
                    .sorted(Comparator.comparingInt(String::length).reversed())
                    .toList();
        } catch (RuntimeException unreadableConfiguration) {
            // That is what the text reports, and no connector can have had a key from it.
            return text;
        }
        String scrubbed = text;
        for (String value : values) {
            scrubbed = scrubbed.replace(value, MASK);
        }
        return scrubbed;
    }

    /** A path is printed and stored in many places. */
    public static void refuseKeysIn(String typed) {
        if (typed.contains("@") && KEYS_IN_URL.matcher(typed).find()) {
            throw new UsageException("A path on S3 cannot hold keys. Put fs.s3a.access.key and fs.s3a.secret.key into"
                    + " the store that hadoop.security.credential.provider.path names.");
        }
    }
}
