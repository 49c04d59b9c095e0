package io.ladle.database.postgresql;

import io.ladle.database.jdbc.Limit;
import java.util.List;

/** Takes the text of an array, a row or a range apart as the server will, and holds each part to its limit. */
final class Container implements Limit {
    enum Syntax {
        ARRAY("{", "}"),
        ROW("(", ")"),
        /** A multirange is read as the ranges in it. */
        RANGE("[(", "])");

        private final String openers;
        private final String closers;

        Syntax(String openers, String closers) {
            this.openers = openers;
            this.closers = closers;
        }
    }

    private final Syntax syntax;
    private final List<Limit> limits;
    private byte[] part = new byte[0];
    private int length;

    /** How much of the part ends with something quoted or escaped; -1 if nothing was. */
    private int literal;

    private Container(Syntax syntax, List<Limit> limits) {
        this.syntax = syntax;
        this.limits = limits;
    }

    /** @param limits one for each field of a row; else one for all parts */
    static Limit of(Syntax syntax, List<Limit> limits) {
        return limits.stream().allMatch(NONE::equals) ? NONE : new Container(syntax, limits);
    }

    @Override
    public void check(byte[] text, int from, int to) {
        if (part.length < to - from) {
            part = new byte[to - from];
        }
        for (int at = from; at < to; at++) {
            if (syntax.openers.indexOf(text[at]) >= 0) {
                int index = 0;
                do {
                    at = readPart(text, at + 1, to);
                    checkPart(index++);
                } while (at < to && text[at] == ',');
            }
        }
    }

    /** Returns the place of the comma or the bracket that ends it. */
    private int readPart(byte[] text, int from, int to) {
        length = 0;
        literal = -1;
        boolean quoted = false;
        for (int at = from; at < to; at++) {
            byte next = text[at];
            boolean doubled = quoted && next == '"' && syntax != Syntax.ARRAY && at + 1 < to && text[at + 1] == '"';
            if ((next == '\\' || doubled) && at + 1 < to) {
                part[length++] = text[++at];
                literal = length;
            } else if (next == '"') {
                quoted = !quoted;
                literal = length;
            } else if (quoted) {
                part[length++] = next;
            } else if (next == ',' || syntax.closers.indexOf(next) >= 0) {
                return at;
            } else if (syntax != Syntax.ARRAY || length > 0 || (next != '{' && !Character.isWhitespace(next))) {
                part[length++] = next;
            }
        }
        return to;
    }

    private void checkPart(int index) {
        while (syntax == Syntax.ARRAY && length > Math.max(0, literal) && Character.isWhitespace(part[length - 1])) {
            length--;
        }
        boolean isNull = literal < 0 && (length == 0 || (syntax == Syntax.ARRAY && spellsNull()));
        if (!isNull) {
            limits.get(index % limits.size()).check(part, 0, length);
        }
    }

    private boolean spellsNull() {
        return length == 4 && (BinaryCopy.intAt(part, 0) | 0x20202020) == ('n' << 24 | 'u' << 16 | 'l' << 8 | 'l');
    }
}
