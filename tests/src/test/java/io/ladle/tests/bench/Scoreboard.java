package io.ladle.tests.bench;

import io.ladle.tests.bench.Entrant.Role;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The standings as a Markdown table and as a chart. */
final class Scoreboard {
    private static final int LABEL_WIDTH = 330;
    private static final int PIXELS_PER_RATIO = 60;
    private static final int LONGEST_BAR = 7;
    private static final int ROW_HEIGHT = 22;
    private static final int TOP = 44;

    private Scoreboard() {}

    static String table(List<Standing> standings) {
        StringBuilder table = new StringBuilder("""
                | Race | Job | Ladle | Peers | Floor | Ratio | Target |
                | --- | --- | --- | --- | --- | --- | --- |
                """);
        for (Standing standing : standings) {
            Race race = standing.race();
            table.append(format(
                    "| `%s` | %s | %s | %s | %s | %s | %s |\n",
                    race.name(),
                    race.title(),
                    times(standing, Role.LADLE).replace(" Ladle", ""),
                    times(standing, Role.PEER),
                    times(standing, Role.CEILING),
                    standing.ratio().map(ratio -> format("**%.2fx**", ratio)).orElse(""),
                    standing.ratio()
                            .map(ratio ->
                                    format("%.1fx%s", race.mustReach(), ratio < race.mustReach() ? ", missed" : ""))
                            .orElse("")));
        }
        return table.toString();
    }

    static String chart(List<Standing> standings) {
        List<Standing> contested =
                standings.stream().filter(each -> each.ratio().isPresent()).toList();
        int bottom = TOP + contested.size() * ROW_HEIGHT;
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="10" y="20" font-size="14" font-weight="bold">Times faster than the fastest peer (a tick marks the target)</text>
                """, x(LONGEST_BAR) + 60, bottom + 10));
        int y = TOP;
        for (Standing standing : contested) {
            double ratio = standing.ratio().orElseThrow();
            double target = standing.race().mustReach();
            int end = x(Math.min(ratio, LONGEST_BAR));
            svg.append(format(
                    """
                    <text x="%d" y="%d" text-anchor="end">%s</text>
                    <rect x="%d" y="%d" width="%d" height="14" fill="%s"/>
                    <rect x="%d" y="%d" width="2" height="18"/>
                    <text x="%d" y="%d">%.1fx</text>
                    """,
                    LABEL_WIDTH - 8,
                    y + 11,
                    standing.race().title(),
                    LABEL_WIDTH,
                    y,
                    end - LABEL_WIDTH,
                    ratio < target ? "#d08a2c" : "#2f6f9f",
                    x(target),
                    y - 2,
                    Math.max(end, x(target)) + 6,
                    y + 11,
                    ratio));
            y += ROW_HEIGHT;
        }
        return svg + "</svg>\n";
    }

    private static String times(Standing standing, Role role) {
        Stream<String> finished = standing.seconds().entrySet().stream()
                .filter(entry -> entry.getKey().role() == role)
                .sorted(Map.Entry.comparingByValue())
                .map(entry -> format("%.2f %s", entry.getValue(), entry.getKey().name()));
        Stream<String> failed = standing.failed().stream()
                .filter(entrant -> entrant.role() == role)
                .map(entrant -> entrant.name() + " failed");
        return Stream.concat(finished, failed).collect(Collectors.joining(", "));
    }

    private static int x(double ratio) {
        return LABEL_WIDTH + (int) (ratio * PIXELS_PER_RATIO);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
