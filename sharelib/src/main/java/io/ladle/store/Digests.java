package io.ladle.store;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.codec.digest.DigestUtils;

/** Short names that are safe in a path and in SQL. */
public final class Digests {
    private static final int HEX_DIGITS = 16;

    private Digests() {}

    /** Sixteen hex digits that stand for the texts. Stored names depend on this, so it never changes. */
    public static String of(String... texts) {
        return DigestUtils.sha256Hex(String.join("\0", texts)).substring(0, HEX_DIGITS);
    }

    /** Sixteen hex digits that no other run is using. */
    public static String unique() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
