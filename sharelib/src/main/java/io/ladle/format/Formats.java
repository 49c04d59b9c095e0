package io.ladle.format;

import io.ladle.row.FailureException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.ServiceLoader;

/** The formats on the class path. */
public final class Formats {
    public static final String TEXT = "text";

    private static final int HEAD_BYTES = 16;
    private static final List<Format> ALL = ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    private Formats() {}

    public static Format named(String name) {
        return ALL.stream()
                .filter(format -> format.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new FailureException("This Ladle has no format \"" + name + "\"."));
    }

    /** The format of a file, told by its first bytes. */
    public static Format of(DataFile file) throws IOException {
        try (InputStream in = file.open()) {
            byte[] head = in.readNBytes(HEAD_BYTES);
            return ALL.stream()
                    .filter(format -> format.recognises(head))
                    .findFirst()
                    .orElseGet(() -> named(TEXT));
        }
    }
}
