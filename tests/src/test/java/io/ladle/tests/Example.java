package io.ladle.tests;

import io.ladle.cli.Tools;
import io.ladle.sandbox.Checkout;
import io.ladle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A fenced block of the manual, or the examples of a help page. */
record Example(String page, long line, String language, String text) {
    private static final Pattern FENCED = Pattern.compile("(?ms)^[ >]*(```+|~~~+)(.*?)\\n(.*?)^[ >]*\\1$");

    static List<Example> all() throws IOException {
        Path root = Checkout.find().root();
        List<Path> pages = new ArrayList<>(List.of(root.resolve("README.md"), root.resolve("CONTRIBUTING.md")));
        try (Stream<Path> files = Files.walk(root.resolve("docs"))) {
            files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        List<Example> examples = new ArrayList<>();
        for (Path page : pages) {
            String text = Files.readString(page);
            for (Matcher block = FENCED.matcher(text); block.find(); ) {
                long line = text.substring(0, block.start()).lines().count() + 1;
                examples.add(new Example(root.relativize(page).toString(), line, block.group(2), block.group(3)));
            }
        }
        for (String tool : Tools.NAMES) {
            examples.add(ofHelp(tool));
        }
        return examples;
    }

    private static Example ofHelp(String tool) {
        String page = Cli.ladle("help", tool).succeeds().out();
        return new Example(
                "ladle help " + tool,
                1,
                "sh",
                StringUtils.substringBetween(page, "Examples:\n", "\n\n").stripIndent());
    }

    /** Its lines, with those that a backslash continues joined, and without comments. */
    List<String> lines() {
        return text.replace("\\\n", "")
                .lines()
                .filter(each -> !each.isBlank() && !each.startsWith("#"))
                .toList();
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
