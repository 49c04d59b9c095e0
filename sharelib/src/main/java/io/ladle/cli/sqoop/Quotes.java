package io.ladle.cli.sqoop;

/** Tells quotes around a whole value from quotes that are part of it. */
final class Quotes {
    private static final String BEFORE_AN_OPENING_QUOTE = " \t=(<>,\\";

    private Quotes() {}

    /** {@code 'a = 'x''} loses its outer quotes, and {@code "a" = "b"} has none to lose. */
    static String strip(String text, char quote) {
        int last = text.length() - 1;
        if (last < 1 || text.charAt(0) != quote || text.charAt(last) != quote) {
            return text;
        }
        int next = text.indexOf(quote, 1);
        boolean enclosing = next == last || last == 2 || BEFORE_AN_OPENING_QUOTE.indexOf(text.charAt(next - 1)) >= 0;
        return enclosing ? text.substring(1, last) : text;
    }
}
