package io.ladle.cli.setup;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** A list in {@code oozie-site.xml} that must hold some values of Ladle's, beside whatever else it holds. */
enum ServerSetting {
    EXECUTOR("oozie.service.ActionService.executor.ext.classes", "io.ladle.action.LadleActionExecutor"),
    SCHEMA("oozie.service.SchemaService.wf.ext.schemas", "ladle-action-1.0.xsd"),
    FUNCTIONS(
            "oozie.service.ELService.ext.functions.workflow",
            "ladle:partition=io.ladle.action.WindowFunctions#partition,"
                    + "ladle:window=io.ladle.action.WindowFunctions#window");

    final String property;
    private final String values;

    ServerSetting(String property, String values) {
        this.property = property;
        this.values = values;
    }

    boolean isIn(OozieServer server) {
        return items(server.setting(property)).containsAll(items(values));
    }

    /** The property's element, with Ladle's values after those that it has. */
    String xml(String present) {
        String all = Stream.concat(items(present).stream(), items(values).stream())
                .distinct()
                .collect(Collectors.joining(","));
        return """
                <property>
                  <name>%s</name>
                  <value>%s</value>
                </property>
                """.formatted(property, StringEscapeUtils.escapeXml10(all));
    }

    private static List<String> items(String list) {
        return Arrays.stream(list.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
