package io.ladle.cli;

import io.ladle.row.UsageException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The encoding of the locale, in which Java takes arguments and names local files. It puts a stand-in for whatever does
 * not fit, and goes on. {@code bin/ladle} moves from ASCII to UTF-8 where it can; this is for where it could not.
 */
public final class NativeEncoding {
    private static final Charset CHARSET = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

    private NativeEncoding() {}

    /** In ASCII, a message would show a question mark for each other character of a name or a value. */
    public static void widenStandardError() {
        if (CHARSET.equals(StandardCharsets.US_ASCII)) {
            System.setErr(new PrintStream(System.err, true, StandardCharsets.UTF_8));
        }
    }

    /** The error repeats no argument, since it may be a password. */
    static void requireIntact(List<String> arguments) {
        for (int index = 0; index < arguments.size(); index++) {
            if (arguments.get(index).indexOf('\uFFFD') >= 0) {
                throw new UsageException(
                        "Argument " + (index + 1) + " is not text in this locale's encoding, " + CHARSET
                                + ". Set LC_ALL to an installed locale of the encoding that it is in, or put it in a UTF-8 --options-file.");
            }
        }
    }

    static void requireNameable(Path path) {
        if ("file".equals(path.toUri().getScheme()) && !CHARSET.newEncoder().canEncode(path.toString())) {
            throw new UsageException("The local path " + path + " cannot be written in this locale's encoding, "
                    + CHARSET + ". Set LC_ALL to an installed UTF-8 locale.");
        }
    }
}
