package io.ladle.cli.sqoop;

import io.ladle.row.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Arguments kept in a file, one to a line. An error names the line and never repeats it: it may be a password. */
public final class OptionsFile {
    static final String FLAG = "--options-file";

    private OptionsFile() {}

    /** Finds the file that a command line names. */
    public interface Locator {
        Path locate(String typed) throws IOException;
    }

    /** The words, with each {@code --options-file FILE} replaced by what the file holds. */
    public static List<String> expand(List<String> words, Locator locator) throws IOException {
        List<String> expanded = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            String flag = word.startsWith("--") ? word : "-" + word;
            if (flag.startsWith(FLAG + "=")) {
                expanded.addAll(read(locator.locate(flag.substring(FLAG.length() + 1))));
            } else if (!flag.equals(FLAG)) {
                expanded.add(word);
            } else if (rest.hasNext()) {
                expanded.addAll(read(locator.locate(Quotes.strip(rest.next(), '"'))));
            } else {
                throw new UsageException(FLAG + " needs a value.");
            }
        }
        return expanded;
    }

    public static List<String> read(Path file) throws IOException {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean continues = false;
        int number = 0;
        for (String typed : LocalText.read(file).lines().toList()) {
            number++;
            String line = typed.strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            if (LocalText.isGarbled(line)) {
                throw malformed(file, number, "is not UTF-8 text. Save the file as UTF-8.");
            }
            continues = line.endsWith("\\");
            word.append(line, 0, line.length() - (continues ? 1 : 0));
            if (!continues) {
                words.add(unquoted(word.toString(), file, number));
                word.setLength(0);
            }
        }
        if (continues) {
            throw malformed(file, number, "ends the file, but a backslash says that more follows.");
        }
        return words;
    }

    private static String unquoted(String word, Path file, int number) {
        char first = word.charAt(0);
        if (first != '"' && first != '\'') {
            return word;
        }
        String inside = Quotes.strip(word, first);
        if (inside.equals(word) && StringUtils.countMatches(word, first) % 2 == 1) {
            throw malformed(file, number, "opens a quote that it does not close.");
        }
        return inside;
    }

    private static UsageException malformed(Path file, int number, String problem) {
        return new UsageException("Line " + number + " of " + file + " " + problem);
    }
}
