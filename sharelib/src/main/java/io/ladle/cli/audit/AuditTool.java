package io.ladle.cli.audit;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.cli.Call;
import io.ladle.cli.Tool;
import io.ladle.cli.audit.Finding.Verdict;
import io.ladle.row.UsageException;
import io.ladle.store.Json;
import io.ladle.transfer.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        description = "Class each Sqoop call in workflows and options files: same, different or refused.")
public final class AuditTool implements Tool {
    @Parameters(paramLabel = "DIR", description = "A local directory. No database is needed.")
    Path directory;

    @Override
    public Report run(Call call) throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new UsageException(directory + " is no directory on the local disk.");
        }
        Path root = directory.toRealPath();
        List<Finding> findings = Tree.audit(root, new Judge(call.conf()));
        ObjectNode data = Json.object();
        ArrayNode calls = data.putArray("calls");
        List<String> lines = new ArrayList<>();
        for (Finding finding : findings) {
            String file = root.relativize(finding.file()).toString();
            ObjectNode json = calls.addObject()
                    .put("file", file)
                    .put("line", finding.line())
                    .put("tool", finding.tool())
                    .put("verdict", word(finding.verdict()));
            finding.reasons().forEach(json.putArray("reasons")::add);
            lines.add(String.format(
                            Locale.ROOT,
                            "%-10s %s:%d %s",
                            word(finding.verdict()),
                            file,
                            finding.line(),
                            finding.tool())
                    .strip());
            finding.reasons().forEach(reason -> lines.add("             " + reason));
        }
        StringJoiner totals = new StringJoiner(", ", Report.count(findings.size(), "call") + ": ", ".");
        for (Verdict verdict : Verdict.values()) {
            long count = findings.stream()
                    .filter(finding -> finding.verdict() == verdict)
                    .count();
            data.put(word(verdict), count);
            totals.add(count + " " + word(verdict));
        }
        lines.add(totals.toString());
        lines.add("Even where a call is the same, a value that Sqoop would corrupt or lose stops the run.");
        return new Report(String.join("\n", lines), data);
    }

    private static String word(Verdict verdict) {
        return verdict.name().toLowerCase(Locale.ROOT);
    }
}
