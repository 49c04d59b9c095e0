package io.ladle.format.text;

/** Takes the encloser and the escapes off one field at a time. */
final class FieldDecoder {
    private final TextSyntax syntax;
    private byte[] bytes = new byte[64];
    private int length;
    private boolean enclosed;
    private boolean escaped;
    private int afterEncloser;

    FieldDecoder(TextSyntax syntax) {
        this.syntax = syntax;
    }

    void decode(byte[] in, int from, int to) {
        if (bytes.length < to - from + 8) {
            bytes = new byte[to - from + 8];
        }
        int encloser = syntax.encloser();
        int escape = syntax.escape();
        boolean postgresql = syntax.flavor() == Flavor.POSTGRESQL;
        enclosed = from < to && in[from] == encloser;
        escaped = false;
        afterEncloser = 0;
        boolean inside = enclosed;
        int end = 0;
        for (int at = enclosed ? from + 1 : from; at < to; at++) {
            byte next = in[at];
            if (next == escape
                    && at + 1 < to
                    && (!postgresql || (inside && (in[at + 1] == escape || in[at + 1] == encloser)))) {
                escaped = true;
                bytes[end++] = syntax.flavor().unescaped(in[++at]);
            } else if (next != encloser || !inside) {
                bytes[end++] = next;
            } else if (at + 1 < to && in[at + 1] == encloser) {
                bytes[end++] = in[++at];
            } else {
                inside = false;
                afterEncloser = to - at - 1;
            }
        }
        length = end;
    }

    /** The value, from index 0. */
    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    boolean wasEnclosed() {
        return enclosed;
    }

    boolean wasEscaped() {
        return escaped;
    }

    /** How many bytes follow the closing encloser, which in a well-formed field is none. */
    int afterEncloser() {
        return afterEncloser;
    }
}
