package io.ladle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManualLinksTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern FENCED = Pattern.compile("(?ms)^```.*?^```$");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
    private static final Pattern CLASS_NAME = Pattern.compile("`([A-Z][a-z]\\w*)[`.]");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (MatchResult link : links(page)) {
            Path target = target(page, link);
            String anchor = link.group(2);
            if (Files.notExists(target) || !(anchor.isEmpty() || anchors(target).contains(anchor))) {
                broken.add(link.group());
            }
        }
        assertThat(broken).as("broken links in %s", page).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        Path readme = ROOT.resolve("README.md");
        Set<Path> unlinked = new TreeSet<>(pages());
        unlinked.remove(readme);

        links(readme).forEach(link -> unlinked.remove(target(readme, link)));

        assertThat(unlinked).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONTRIBUTING.md", "docs/architecture.md"})
    void theClassesThatAGuideNamesExist(String page) throws IOException {
        Set<String> classes = new TreeSet<>();
        for (String sources : List.of("sharelib/src", "tests/src")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(sources))) {
                files.forEach(file -> classes.add(file.getFileName().toString().replace(".java", "")));
            }
        }

        assertThat(CLASS_NAME.matcher(prose(ROOT.resolve(page))).results().map(name -> name.group(1)))
                .isNotEmpty()
                .filteredOn(name -> !classes.contains(name))
                .isEmpty();
    }

    private static List<MatchResult> links(Path page) throws IOException {
        return LOCAL_LINK.matcher(prose(page)).results().toList();
    }

    private static Path target(Path page, MatchResult link) {
        return link.group(1).isEmpty()
                ? page
                : page.resolveSibling(link.group(1)).normalize();
    }

    /** As GitHub makes them. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return FENCED.matcher(Files.readString(page)).replaceAll("");
    }
}
