package io.ladle.cli.audit;

import java.nio.file.Path;
import java.util.List;

/** How one call would fare, and why. */
record Finding(Path file, int line, String tool, Verdict verdict, List<String> reasons) {
    enum Verdict {
        SAME,
        DIFFERENT,
        REFUSED,
        /** The files do not tell the whole command. */
        UNKNOWN
    }
}
