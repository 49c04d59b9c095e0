package io.ladle.tests;

import io.ladle.sandbox.Checkout;
import io.ladle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The archive that the build made, unpacked. */
record Archive(Path home) {
    static Archive unpackInto(Path directory) throws IOException {
        String name = "ladle-" + System.getProperty("ladle.version");
        Path file = Checkout.find().root().resolve("dist/target/" + name + ".tar.gz");
        Files.createDirectories(directory);
        Command.run("tar", Map.of(), "-xzf", file.toString(), "-C", directory.toString())
                .succeeded();
        return new Archive(directory.toRealPath().resolve(name));
    }

    Path command() {
        return home.resolve("bin/ladle");
    }

    Path sharelib() {
        return home.resolve("sharelib");
    }

    Path serverJar() {
        return home.resolve("server/ladle-action.jar");
    }

    Command ladle(Object... arguments) throws IOException {
        return ladleIn(Map.of("HADOOP_CONF_DIR", ""), arguments);
    }

    Command ladleIn(Map<String, String> environment, Object... arguments) throws IOException {
        Map<String, String> all = new HashMap<>(environment);
        // No class-data archive is worth making for a directory that is about to go.
        all.put("XDG_CACHE_HOME", "/dev/null");
        all.merge("LADLE_OPTS", "-XX:TieredStopAtLevel=1", (given, quick) -> given + " " + quick);
        return Command.run(command().toString(), all, Cli.words(arguments).toArray(String[]::new));
    }

    /** The lines for oozie-site.xml among what {@code ladle install} printed. */
    static String properties(String steps) {
        return steps.substring(steps.indexOf("<property>"), steps.lastIndexOf("</property>")) + "</property>";
    }

    void setDefault(String property, String value) throws IOException {
        Files.writeString(
                sharelib().resolve("ladle-site.xml"),
                "<configuration><property><name>%s</name><value>%s</value></property></configuration>"
                        .formatted(property, value));
    }
}
