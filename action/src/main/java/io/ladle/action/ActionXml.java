package io.ladle.action;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdom.Element;

/**
 * Reads a {@code <ladle>} element. Oozie trims every text before an executor sees it, which would turn a tab or space
 * delimiter into nothing, so the element is read twice: as Oozie resolved it, and as the user wrote it.
 */
final class ActionXml {
    private static final List<String> NOT_TOOLS = Arrays.asList(
            "resource-manager",
            "job-tracker",
            "name-node",
            "prepare",
            "launcher",
            "job-xml",
            "configuration",
            "java-home",
            "file",
            "archive",
            "arg");

    /** The flags whose value is data, in which a blank counts as much as any character. */
    private static final Pattern KEEPS_BLANKS =
            Pattern.compile("(--)?([a-z-]*(terminated|enclosed|escaped)-by|[a-z-]*null-(non-)?string|.*-replacement)");

    private static final Pattern ONE_VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern LAYOUT = Pattern.compile("\\n[ \\t]");

    private final Element resolved;
    private final Element written;
    private final UnaryOperator<String> jobProperties;

    ActionXml(Element resolved, Element written, UnaryOperator<String> jobProperties) {
        this.resolved = resolved;
        this.written = written;
        this.jobProperties = jobProperties;
    }

    /** The tool, then its flags, then the action's own {@code arg}s. */
    List<Setting> command() {
        List<Setting> command = new ArrayList<>();
        for (Element tool : children(resolved)) {
            if (!NOT_TOOLS.contains(tool.getName())) {
                command.add(new Setting("tool", tool.getName()));
                add(command, children(tool), children(written.getChild(tool.getName(), written.getNamespace())));
            }
        }
        add(command, children(resolved, "arg"), children(written, "arg"));
        return command;
    }

    List<Setting> prepare() {
        List<Setting> steps = new ArrayList<>();
        for (Element prepare : children(resolved, "prepare")) {
            for (Element step : children(prepare)) {
                steps.add(new Setting(
                        step.getName(), step.getAttributeValue("path").trim()));
            }
        }
        return steps;
    }

    /** The properties in {@code configuration}, where {@code ladle.FLAG} is a default for that flag. */
    List<Setting> properties() {
        List<Setting> properties = new ArrayList<>();
        for (Element configuration : children(resolved, "configuration")) {
            for (Element property : children(configuration)) {
                properties.add(new Setting(
                        property.getChildTextTrim("name", property.getNamespace()),
                        property.getChildTextTrim("value", property.getNamespace())));
            }
        }
        return properties;
    }

    private void add(List<Setting> command, List<Element> elements, List<Element> asWritten) {
        String previous = "";
        for (int i = 0; i < elements.size(); i++) {
            String name = elements.get(i).getName();
            String value = elements.get(i).getText().trim();
            String flag = name.equals("arg") ? previous : name;
            String source = i < asWritten.size() ? asWritten.get(i).getText() : value;
            if (KEEPS_BLANKS.matcher(flag).matches()) {
                value = withBlanks(value, source);
            }
            // An expression that comes out empty leaves its flag out. An empty element would turn a switch on.
            if (name.equals("arg") || !value.isEmpty() || source.trim().isEmpty()) {
                command.add(new Setting(name, value));
            }
            previous = value;
        }
    }

    private String withBlanks(String value, String asWritten) {
        if (LAYOUT.matcher(asWritten).find()) {
            return value;
        }
        Matcher variable = ONE_VARIABLE.matcher(asWritten);
        String property = variable.matches() ? jobProperties.apply(variable.group(1)) : null;
        String source = property == null ? asWritten : property;
        String trimmed = source.trim();
        if (trimmed.isEmpty()) {
            return source;
        }
        int start = source.indexOf(trimmed);
        return source.substring(0, start) + value + source.substring(start + trimmed.length());
    }

    @SuppressWarnings("unchecked")
    private static List<Element> children(Element parent) {
        return parent.getChildren();
    }

    @SuppressWarnings("unchecked")
    static List<Element> children(Element parent, String name) {
        return parent.getChildren(name, parent.getNamespace());
    }
}
