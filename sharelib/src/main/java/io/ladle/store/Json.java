package io.ladle.store;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.row.FailureException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Function;

/** The versioned JSON documents that Ladle stores. Their keys are spelled out in code, so a rename breaks none. */
public final class Json {
    private static final String VERSION = "version";

    private Json() {}

    /** Setting up a mapper takes as long as a small import, which only writes. */
    private static final class Reading {
        static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ObjectNode document(int version) {
        return object().put(VERSION, version);
    }

    public static byte[] bytes(JsonNode document) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (JsonGenerator generator = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter()) {
            write(document, generator);
            generator.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /**
     * Reads a document of at most the given version.
     *
     * @param what names the document in errors, such as "The state record /a/b.json"
     * @param reader takes the fields with {@link JsonNode#required} and the strict getters here
     */
    public static <T> T parse(byte[] bytes, String what, int newestVersion, Function<JsonNode, T> reader)
            throws IOException {
        try {
            JsonNode document = Reading.MAPPER.readTree(bytes);
            long version = number(document, VERSION);
            if (version > newestVersion) {
                throw new FailureException(what + " has format version " + version + ", and this Ladle reads up to "
                        + newestVersion + ". Upgrade Ladle.");
            }
            return reader.apply(document);
        } catch (JacksonException e) {
            throw damaged(what, e.getOriginalMessage(), e);
        } catch (IllegalArgumentException e) {
            throw damaged(what, String.valueOf(e.getMessage()), e);
        }
    }

    public static String text(JsonNode object, String key) {
        return required(object, key, object.path(key).isTextual(), "text").textValue();
    }

    public static long number(JsonNode object, String key) {
        return required(object, key, object.path(key).isIntegralNumber(), "a whole number")
                .longValue();
    }

    public static boolean flag(JsonNode object, String key) {
        return required(object, key, object.path(key).isBoolean(), "true or false")
                .booleanValue();
    }

    private static JsonNode required(JsonNode object, String key, boolean wellTyped, String expected) {
        if (!wellTyped) {
            throw new IllegalArgumentException("\"" + key + "\" should be " + expected);
        }
        return object.path(key);
    }

    private static FailureException damaged(String what, String detail, Exception cause) {
        return new FailureException(what + " is damaged (" + detail + ").", cause);
    }

    private static void write(JsonNode node, JsonGenerator generator) throws IOException {
        if (node.isObject()) {
            generator.writeStartObject();
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                generator.writeFieldName(field.getKey());
                write(field.getValue(), generator);
            }
            generator.writeEndObject();
        } else if (node.isArray()) {
            generator.writeStartArray();
            for (JsonNode element : node) {
                write(element, generator);
            }
            generator.writeEndArray();
        } else if (node.isTextual()) {
            generator.writeString(node.textValue());
        } else {
            generator.writeRawValue(node.asText());
        }
    }
}
