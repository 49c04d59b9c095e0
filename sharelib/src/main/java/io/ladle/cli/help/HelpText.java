package io.ladle.cli.help;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Lays out a help page for a terminal. */
final class HelpText {
    private static final int WIDTH = 100;
    private static final String INDENT = "  ";

    private final StringBuilder text = new StringBuilder();
    private final String margin;

    /** @param nameWidth the room for an entry's name; a longer one gets a line of its own */
    HelpText(int nameWidth) {
        margin = " ".repeat(INDENT.length() + nameWidth + 1);
    }

    void paragraph(String words) {
        text.append(WordUtils.wrap(words, WIDTH, "\n", false)).append('\n');
    }

    void heading(String words) {
        text.append('\n').append(words).append(":\n");
    }

    void examples(String lines) {
        heading("Examples");
        text.append(lines.indent(INDENT.length()));
    }

    void entry(String name, String meaning) {
        String start = INDENT + name + " ";
        if (start.length() > margin.length()) {
            text.append(start.stripTrailing()).append('\n').append(margin);
        } else {
            text.append(StringUtils.rightPad(start, margin.length()));
        }
        text.append(WordUtils.wrap(meaning, WIDTH - margin.length(), "\n" + margin, false))
                .append('\n');
    }

    @Override
    public String toString() {
        return text.toString().stripTrailing();
    }
}
