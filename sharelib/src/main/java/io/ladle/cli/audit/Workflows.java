package io.ladle.cli.audit;

import io.ladle.cli.sqoop.LocalText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;

/** Finds the {@code <sqoop>} actions of a workflow, with the variables that a job.properties beside it sets. */
final class Workflows {
    private Workflows() {}

    static List<SqoopCall> calls(Path file) throws IOException, XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        Path properties = file.resolveSibling("job.properties");
        Map<String, String> variables = Files.isRegularFile(properties) ? LocalText.properties(properties) : Map.of();
        List<SqoopCall> calls = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamReader.START_ELEMENT && isAction(xml)) {
                    int line = xml.getLocation().getLineNumber();
                    calls.add(new SqoopCall(file, line, words(xml, variables)));
                }
            }
        }
        return calls;
    }

    private static boolean isAction(XMLStreamReader xml) {
        return xml.getLocalName().equals("sqoop")
                && String.valueOf(xml.getNamespaceURI()).startsWith("uri:oozie:sqoop-action");
    }

    private static List<String> words(XMLStreamReader xml, Map<String, String> variables) throws XMLStreamException {
        List<String> words = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        String property = "";
        while (xml.next() != XMLStreamReader.END_ELEMENT || !isAction(xml)) {
            switch (xml.isStartElement() ? xml.getLocalName() : "") {
                case "command" -> words.addAll(split(text(xml, variables), settings));
                case "arg" -> words.add(text(xml, variables));
                case "name" -> property = text(xml, variables);
                case "value" -> settings.add("-D" + property + "=" + text(xml, variables));
                default -> {}
            }
        }
        if (words.size() > 1 && words.get(0).equalsIgnoreCase("sqoop")) {
            words.remove(0);
        }
        int dashes = words.indexOf("--");
        words.addAll(dashes < 0 ? words.size() : dashes, settings);
        return words;
    }

    /** Oozie cuts a command at spaces, after it has worked out each expression, and heeds quotes only if asked to. */
    private static List<String> split(String command, List<String> settings) {
        StringTokenizer words = new StringTokenizer(command.replaceAll("\\$\\{[^${}]*}", "\\${}"));
        if (settings.contains("-Doozie.action.sqoop.shellsplitter=true")) {
            words.setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher());
        }
        return words.getTokenList();
    }

    /** Properties refer to each other a few steps deep. A circle stays unresolved. */
    private static String text(XMLStreamReader xml, Map<String, String> variables) throws XMLStreamException {
        StringSubstitutor oneStep = new StringSubstitutor(variables).setDisableSubstitutionInValues(true);
        String text = xml.getElementText().strip();
        for (int step = 0; step < 4 && text.length() < 1 << 16; step++) {
            text = oneStep.replace(text);
        }
        return text;
    }
}
