package io.ladle.action;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.Map;
import org.jdom.Element;
import org.jdom.input.SAXBuilder;
import org.junit.jupiter.api.Test;

class ActionXmlTest {
    @Test
    void blanksSurviveWhereTheyAreData() throws Exception {
        assertThat(command(
                        "<import><table> t </table><escaped-by>${tab}</escaped-by><null-string> ${x}</null-string>"
                                + "<lines-terminated-by>&#10;</lines-terminated-by></import>"
                                + "<arg>--enclosed-by</arg><arg> </arg>",
                        "<import><table>t</table><escaped-by/><null-string>X</null-string>"
                                + "<lines-terminated-by/></import><arg>--enclosed-by</arg><arg/>"))
                .containsExactly(
                        "tool:import",
                        "table:t",
                        "escaped-by:\t",
                        "null-string: X",
                        "lines-terminated-by:\n",
                        "arg:--enclosed-by",
                        "arg: ");
    }

    @Test
    void indentationIsNotData() throws Exception {
        assertThat(command(
                        "<import><null-string>\n    NULL\n  </null-string></import>",
                        "<import><null-string>NULL</null-string></import>"))
                .containsExactly("tool:import", "null-string:NULL");
    }

    @Test
    void anExpressionThatComesOutEmptyDoesNotTurnASwitchOn() throws Exception {
        assertThat(command(
                        "<export><replace>${wf:conf('replace')}</replace><stage-only/></export>",
                        "<export><replace/><stage-only/></export>"))
                .containsExactly("tool:export", "stage-only:");
    }

    private static List<String> command(String written, String resolved) throws Exception {
        return new ActionXml(parse(resolved), parse(written), Map.of("tab", "\t")::get)
                .command().stream()
                        .map(setting -> setting.name + ":" + setting.value)
                        .toList();
    }

    private static Element parse(String body) throws Exception {
        return new SAXBuilder()
                .build(new StringReader("<ladle xmlns='uri:oozie:ladle-action:1.0'>" + body + "</ladle>"))
                .getRootElement();
    }
}
