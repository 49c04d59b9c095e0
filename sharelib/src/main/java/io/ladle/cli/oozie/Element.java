package io.ladle.cli.oozie;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;

/** One element of an action, as the executor in the server passes it on. */
record Element(String name, String value) {
    /** Reads {@code name=value&name=value}, with the values form-encoded. */
    static List<Element> decode(String encoded) {
        return Stream.of(encoded.split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .map(pair -> new Element(pair[0], URLDecoder.decode(pair[1], UTF_8)))
                .toList();
    }
}
