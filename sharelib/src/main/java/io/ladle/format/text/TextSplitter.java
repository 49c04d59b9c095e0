package io.ladle.format.text;

import io.ladle.format.FileRange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Cuts a file at the starts of records, looking only near each cut. A line break inside quotes looks like any other,
 * so the text after it is scanned both ways: where the two readings meet, a record starts in either case.
 */
final class TextSplitter {
    private static final int WINDOW_BYTES = 128 * 1024;

    private final TextFile file;
    private final TextSyntax syntax;
    private final Optional<Boolean> multiline;

    TextSplitter(TextFile file) {
        this.file = file;
        syntax = file.syntax();
        multiline = file.settings().option(TextOptions.MULTILINE);
    }

    List<FileRange> split(long partBytes) throws IOException {
        List<FileRange> ranges = new ArrayList<>();
        long start = 0;
        for (long target = partBytes; file.isSeekable() && target < file.length(); ) {
            long cut = recordStartAfter(target).orElse(-1);
            if (cut > 0 && cut < file.length()) {
                ranges.add(new FileRange(start, cut));
                start = cut;
            }
            target = Math.max(target, cut) + partBytes;
        }
        ranges.add(new FileRange(start, file.length()));
        return ranges;
    }

    private OptionalLong recordStartAfter(long target) throws IOException {
        byte[] window;
        try (InputStream in = file.open(target)) {
            window = in.readNBytes(WINDOW_BYTES);
        }
        int line = lineStart(window);
        if (line < 0) {
            return OptionalLong.empty();
        }
        if (syntax.encloser() == TextSyntax.NONE || !multiline.orElse(true)) {
            return OptionalLong.of(target + line);
        }
        byte[] outside = Arrays.copyOfRange(window, line, window.length);
        if (!Bytes.contains(outside, 0, outside.length, syntax.encloser())) {
            // Nothing here can prove the cut. The reader of the range before it does, when it gets there.
            return multiline.isEmpty() && looksLikeRows(outside)
                    ? OptionalLong.of(target + line)
                    : OptionalLong.empty();
        }
        byte[] inside = Arrays.copyOfRange(window, line - 1, window.length);
        inside[0] = (byte) syntax.encloser();
        return meeting(scan(outside, target + line), scan(inside, target + line - 1), target + window.length);
    }

    /** The place after the first terminator that no escape can apply to; -1 if there is none. */
    private int lineStart(byte[] window) {
        for (int at = 1; at < window.length; at++) {
            if (window[at] == syntax.terminator() && window[at - 1] != syntax.escape()) {
                return at + 1;
            }
        }
        return -1;
    }

    private boolean looksLikeRows(byte[] lines) throws IOException {
        RecordScanner scanner = scan(lines, 0);
        int fields = advance(scanner, lines.length) ? scanner.fieldCount() : 0;
        while (advance(scanner, lines.length)) {
            if (scanner.fieldCount() != fields) {
                return false;
            }
        }
        return fields > 1;
    }

    private static OptionalLong meeting(RecordScanner one, RecordScanner other, long end) throws IOException {
        boolean going = advance(one, end) && advance(other, end);
        while (going && one.nextPosition() != other.nextPosition()) {
            going = advance(one.nextPosition() < other.nextPosition() ? one : other, end);
        }
        return going ? OptionalLong.of(one.nextPosition()) : OptionalLong.empty();
    }

    /** Moves to the next record if that ends within the window. */
    private static boolean advance(RecordScanner scanner, long end) throws IOException {
        try {
            return scanner.next() && scanner.nextPosition() <= end;
        } catch (RecordScanner.EndlessRecord e) {
            return false;
        }
    }

    private RecordScanner scan(byte[] bytes, long position) {
        return file.scan(new ByteArrayInputStream(bytes), position);
    }
}
