package io.ladle.transfer.dataset;

import java.util.Comparator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** The order in which a dataset's files count: by name, except that {@code chunk=10} comes after {@code chunk=9}. */
public final class PathOrder {
    public static final Comparator<String> NAMES =
            Comparator.comparing(PathOrder::padded).thenComparing(Comparator.naturalOrder());
    public static final Comparator<Path> PATHS =
            Comparator.comparing(path -> path.toUri().getPath(), NAMES);

    private static final Pattern NUMBERED = Pattern.compile("=(\\d+)(?=/|$)");

    private PathOrder() {}

    private static String padded(String text) {
        return text.indexOf('=') < 0
                ? text
                : NUMBERED.matcher(text).replaceAll(number -> "=" + StringUtils.leftPad(number.group(1), 20, '0'));
    }
}
