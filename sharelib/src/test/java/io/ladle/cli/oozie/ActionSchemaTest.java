package io.ladle.cli.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.cli.Parser;
import io.ladle.cli.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ActionSchemaTest {
    private static final Path SCHEMA = Path.of("../action/src/main/resources/ladle-action-1.0.xsd");
    private static final String UPDATE = "bin/test FlagReferenceTest ActionSchemaTest -Dladle.update";
    private static final String FIRST_GENERATED_LINE = "  <xs:group name=\"TOOL\">";

    /** Tools that work on the machine where they are typed. */
    private static final Set<String> NOT_ACTIONS =
            Set.of("help", "version", "completion", "init", "install", "doctor", "audit");

    /** Oozie would show a password to everyone who can see the job. */
    private static final Set<String> NOT_ELEMENTS = Set.of("--password", "--meta-password", "--help");

    @Test
    void theSchemaHasAnElementForEveryFlag() throws IOException {
        String schema = Files.readString(SCHEMA);
        String expected = schema.substring(0, schema.indexOf(FIRST_GENERATED_LINE)) + generated();
        if (System.getProperty("ladle.update") != null) {
            Files.writeString(SCHEMA, expected);
        }
        assertThat(SCHEMA)
                .as("The action's schema is behind the flags. Bring it up to date with:%n%s%n", UPDATE)
                .hasContent(expected);
    }

    private static String generated() {
        List<String> tools =
                Tools.NAMES.stream().filter(tool -> !NOT_ACTIONS.contains(tool)).toList();
        StringBuilder text = new StringBuilder(FIRST_GENERATED_LINE + "\n    <xs:choice>\n");
        tools.forEach(tool -> text.append("      <xs:element name=\"%1$s\" type=\"ladle:%1$s\"/>\n".formatted(tool)));
        text.append("    </xs:choice>\n  </xs:group>\n");
        for (String tool : tools) {
            text.append("\n  <xs:complexType name=\"%s\">\n".formatted(tool));
            text.append("    <xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">\n");
            elements(tool)
                    .forEach(name ->
                            text.append("      <xs:element name=\"%s\" type=\"xs:string\"/>\n".formatted(name)));
            text.append("    </xs:choice>\n  </xs:complexType>\n");
        }
        return text.append("</xs:schema>\n").toString();
    }

    private static Stream<String> elements(String tool) {
        Stream<String> flags = new Parser(Tools.create(tool))
                .commandLine().getCommandSpec().optionsMap().keySet().stream()
                        .filter(flag -> flag.startsWith("--") && !NOT_ELEMENTS.contains(flag))
                        .map(flag -> flag.substring(2));
        return Stream.concat(Stream.of("arg"), flags).sorted();
    }
}
