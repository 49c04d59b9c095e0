package io.ladle.cli.codegen;

import io.ladle.format.FileSettings;
import io.ladle.format.text.TextOptions;
import io.ladle.row.Column;
import io.ladle.row.FailureException;
import io.ladle.row.Kind;
import io.ladle.row.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.CaseUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.StringSubstitutor;

/** Fills the template of a record for one schema. */
final class RecordSource {
    /** The JVM's limit on a constructor's parameters. */
    private static final int MOST_COLUMNS = 254;

    private static final String NEXT_COMPONENT = ",\n        ";
    private static final String NEXT_ARGUMENT = ",\n                ";
    private static final Set<String> METHODS_OF_OBJECT =
            Set.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    private RecordSource() {}

    private record Mapping(String type, String parser, String printer) {
        Mapping(String type, String parser) {
            this(type, parser, type + "::toString");
        }
    }

    /** @param settings with every option of the text filled in */
    static String of(String packageName, String name, Schema schema, FileSettings settings) throws IOException {
        if (schema.width() > MOST_COLUMNS) {
            throw new FailureException(
                    "A Java record holds at most " + MOST_COLUMNS + " columns. Choose some with --columns.");
        }
        List<String> components = new ArrayList<>();
        List<String> parsers = new ArrayList<>();
        List<String> printers = new ArrayList<>();
        Set<String> taken = new HashSet<>(METHODS_OF_OBJECT);
        for (Column column : schema.columns()) {
            String field = identifier(column.name());
            while (!taken.add(field)) {
                field += "_";
            }
            Mapping mapping = mapping(column.kind());
            String marker = column.kind() == Kind.TEXT ? "Text.NULL_STRING" : "Text.NULL_OTHER";
            parsers.add("fields.get(" + components.size() + ").as(" + marker + ", " + mapping.parser() + ")");
            printers.add("Text.print(" + field + ", " + marker + ", " + mapping.printer() + ")");
            components.add(mapping.type() + " " + field);
        }

        Map<String, Object> values = new HashMap<>();
        settings.options().forEach((option, value) -> values.put(option, literal(value)));
        String everyField = settings.option(TextOptions.ENCLOSED_BY).orElse("");
        values.put("encloses-all", !everyField.isEmpty());
        values.put(
                "encloser",
                literal(
                        everyField.isEmpty()
                                ? settings.option(TextOptions.OPTIONALLY_ENCLOSED_BY)
                                        .orElse("")
                                : everyField));
        values.put("zone", literal(settings.rules().zone().getId()));
        values.put("package", packageName.isEmpty() ? "" : "package " + packageName + ";\n\n");
        values.put("name", name);
        values.put("width", schema.width());
        values.put("components", String.join(NEXT_COMPONENT, components));
        values.put("parsers", String.join(NEXT_ARGUMENT, parsers));
        values.put("printers", String.join(NEXT_ARGUMENT, printers));
        return new StringSubstitutor(values)
                .setDisableSubstitutionInValues(true)
                .replace(template());
    }

    /** Such as {@code OrderLine} for {@code ORDER_LINE}, and never a name that the template uses. */
    static String className(String table) throws IOException {
        String name = StringUtils.capitalize(identifier(table));
        boolean used = List.of("Integer", "Long", "Float", "Double", "Boolean").contains(name)
                || template().matches("(?s).*\\b" + name + "\\b.*");
        return used ? name + "Row" : name;
    }

    private static String identifier(String name) {
        String words = name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{Nd}]+", " ");
        String camel = CaseUtils.toCamelCase(words.strip(), false);
        return SourceVersion.isName(camel) ? camel : "_" + StringUtils.defaultIfEmpty(camel, "_");
    }

    private static Mapping mapping(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> new Mapping("Boolean", "Boolean::valueOf", "String::valueOf");
            case SMALLINT, INTEGER -> new Mapping("Integer", "Integer::valueOf", "String::valueOf");
            case BIGINT -> new Mapping("Long", "Long::valueOf", "String::valueOf");
            case FLOAT -> new Mapping("Float", "Float::valueOf", "String::valueOf");
            case DOUBLE -> new Mapping("Double", "Double::valueOf", "String::valueOf");
            case DECIMAL, WIDE_DECIMAL -> new Mapping("BigDecimal", "BigDecimal::new", "BigDecimal::toPlainString");
            case TEXT -> new Mapping("String", "String::toString");
            case BINARY -> new Mapping("byte[]", "Text.HEX::parseHex", "Text.HEX::formatHex");
            case DATE -> new Mapping("LocalDate", "LocalDate::parse");
            case TIME -> new Mapping("LocalTime", "LocalTime::parse", "Text.TIME::format");
            case TIMESTAMP ->
                new Mapping(
                        "LocalDateTime", "text -> LocalDateTime.parse(text, Text.TIMESTAMP)", "Text.TIMESTAMP::format");
            case ZONED_TIMESTAMP ->
                new Mapping("Instant", "text -> Text.INSTANT.parse(text, Instant::from)", "Text::instant");
        };
    }

    private static String literal(String text) {
        return '"' + StringEscapeUtils.escapeJava(text) + '"';
    }

    private static String template() throws IOException {
        try (InputStream in = RecordSource.class.getResourceAsStream("Record.java.txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
