package io.ladle.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTest {
    @TempDir
    Path tree;

    private void write(String name, String content) throws IOException {
        Files.createDirectories(tree.resolve(name).getParent());
        Files.writeString(tree.resolve(name), content);
    }

    private static String workflow(String... actions) {
        StringBuilder xml = new StringBuilder("<workflow-app xmlns='uri:oozie:workflow:0.5' name='w'>\n");
        for (String action : actions) {
            xml.append("<action><sqoop xmlns='uri:oozie:sqoop-action:0.4'>")
                    .append(action)
                    .append("</sqoop></action>\n");
        }
        return xml + "</workflow-app>";
    }

    @Test
    void eachCallIsClassedWithItsReasons() throws IOException {
        write("daily/job.properties", "tool=import\nsink=--hbase-table ${table}\ntable=h\n");
        write("daily/conf/option.par", "import\n--connect\njdbc:x://h\n--table\nT\n--split-limit\n9\n");
        write(
                "daily/workflow.xml",
                workflow(
                        "<command>sqoop ${tool} --password hunter22 -m ${n} --where ${concat('a', ' b')}</command>",
                        "<arg>--options-file</arg><arg>option.par</arg>",
                        "<command>import --table t ${sink}</command>",
                        "<command>${wf:actionData('x')['command']}</command>",
                        "<command>job --meta-connect jdbc:hsqldb:hsql://h/sqoop --exec j</command>",
                        "<command>job --create j -- import --incremental append</command>",
                        "<command>import --options-file elsewhere.par</command>",
                        "<configuration><property><name>oraoop.import.partitions</name><value>P1</value></property></configuration>"
                                + "<arg>import</arg>"));
        write("alone.txt", "# no tool\r\n--connect\r\njdbc:x://h?password=hunter22\r\n--as-sequencefile\r\n");
        write("broken.xml", "<sqoop xmlns='uri:oozie:sqoop-action:0.4'><arg>");
        write("README", "Run it with\n--table\n");

        Cli.Result result = Cli.ladle("audit", tree).succeeds();

        assertThat(result.out().lines().filter(line -> line.matches("[a-z].*")).map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        "refused alone.txt:1 import",
                        "unknown broken.xml:1",
                        "same daily/workflow.xml:2 import",
                        "different daily/workflow.xml:3 import",
                        "refused daily/workflow.xml:4 import",
                        "unknown daily/workflow.xml:5",
                        "refused daily/workflow.xml:6 job",
                        "different daily/workflow.xml:7 job",
                        "unknown daily/workflow.xml:8",
                        "refused daily/workflow.xml:9 import");
        assertThat(result.out())
                .contains("--as-sequencefile", "--split-limit", "--hbase-table", "--incremental", "elsewhere.par")
                .doesNotContain("hunter22");
        assertThat(result.data()).containsEntry("same", "1").containsEntry("refused", "4");
    }

    @Test
    void aWorkflowCannotPullInAnotherFile() throws IOException {
        write("private", "--hunter");
        write(
                "workflow.xml",
                "<!DOCTYPE w [<!ENTITY x SYSTEM '" + tree.resolve("private").toUri() + "'>]>"
                        + workflow("<command>import &x;</command>"));

        assertThat(Cli.ladle("audit", tree).succeeds().out())
                .startsWith("unknown")
                .doesNotContain("hunter");
    }
}
