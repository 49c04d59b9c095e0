package io.ladle.cli;

import io.ladle.cli.sqoop.Flag;
import io.ladle.transfer.Report;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Finds the flags that were typed and that the others leave without effect. They are no error, since Sqoop's scripts are
 * full of them, so the summary names them.
 */
final class UnusedFlags {
    private static final List<String> FOR_HIVE = List.of(
            "--hive-table",
            "--hive-database",
            "--hive-partition",
            "--hive-partition-key",
            "--hive-partition-value",
            "--hcatalog-partition-values",
            "--hive-overwrite",
            "--create-hive-table",
            "--drop-and-create-hcatalog-table",
            "--external-table-dir",
            "--hcatalog-storage-stanza",
            "--map-column-hive");
    private static final List<String> DELIMITERS = List.of(
            "--fields-terminated-by",
            "--lines-terminated-by",
            "--enclosed-by",
            "--optionally-enclosed-by",
            "--escaped-by");
    private static final List<String> FOR_TEXT = List.of(
            "--mysql-delimiters",
            "--null-string",
            "--null-non-string",
            "--hive-drop-import-delims",
            "--hive-delims-replacement");

    private final CommandSpec tool;
    private final List<Flag> typed;
    private final Map<OptionSpec, String> reasons = new LinkedHashMap<>();

    /** @param tool with its flags parsed, so that defaults from properties count as well */
    UnusedFlags(CommandSpec tool, List<Flag> typed) {
        this.tool = tool;
        this.typed = typed;
        switch (tool.name()) {
            case "import", "import-all-tables" -> findInImport();
            case "export" -> findInExport();
            default -> {}
        }
    }

    private void findInImport() {
        boolean intoHive = isSet("--hive-import") || isSet("--hcatalog-table");
        boolean typedFiles = isSet("--as-parquetfile") || isSet("--as-avrodatafile") || isSet("--as-orcfile");
        unusedIf(!intoHive, FOR_HIVE, "without --hive-import or --hcatalog-table, the rows go to plain files");
        unusedIf(
                intoHive,
                List.of("--warehouse-dir", "--delete-target-dir"),
                "the rows go straight into the Hive table");
        unusedIf(
                intoHive && !Objects.equals(value("--target-dir"), value("--external-table-dir")),
                List.of("--target-dir"),
                "the rows go straight into the Hive table");
        unusedIf(!intoHive && typedFiles, DELIMITERS, "the files are not text");
        unusedIf(!intoHive && typedFiles, FOR_TEXT, "the files are not text");
        unusedIf(isSet("--mysql-delimiters"), DELIMITERS, "--mysql-delimiters wins");
        unusedIf(isSet("--enclosed-by"), List.of("--optionally-enclosed-by"), "--enclosed-by wins");
        unusedIf(isSet("--query"), List.of("--schema"), "a query names its tables itself");
    }

    private void findInExport() {
        boolean mayReject = isSet("--max-rejects") || isSet("--connection-manager");
        unusedIf(isSet("--export-dir"), FOR_HIVE, "the input is no Hive table");
        unusedIf(!isSet("--update-key"), List.of("--update-mode", "--on-duplicate-key"), "there is no --update-key");
        unusedIf(!isSet("--staging-table"), List.of("--clear-staging-table"), "there is no --staging-table");
        unusedIf(!mayReject, List.of("--reject-dir"), "there is no --max-rejects");
    }

    private void unusedIf(boolean condition, List<String> names, String reason) {
        if (!condition) {
            return;
        }
        for (Flag flag : typed) {
            OptionSpec option = tool.optionsMap().get(flag.name());
            if (option != null && !Collections.disjoint(names, List.of(option.names()))) {
                reasons.putIfAbsent(option, reason);
            }
        }
    }

    private @Nullable Object value(String name) {
        OptionSpec option = tool.optionsMap().get(name);
        return option == null ? null : option.getValue();
    }

    private boolean isSet(String name) {
        Object value = value(name);
        return value != null && !List.of(false, "", List.of()).contains(value);
    }

    Report addTo(Report report) {
        if (reasons.isEmpty()) {
            return report;
        }
        Map<String, String> flagsByReason = new LinkedHashMap<>();
        reasons.forEach((option, reason) ->
                flagsByReason.merge(reason, String.join(" or ", option.names()), (others, one) -> others + ", " + one));
        StringBuilder text = new StringBuilder(report.text());
        String gap = report.text().contains("\n") ? "\n" : " ";
        flagsByReason.forEach((reason, flags) -> text.append(gap + "Not used: " + flags + " (" + reason + ")."));
        String names =
                reasons.keySet().stream().map(option -> option.names()[0]).collect(Collectors.joining(","));
        return new Report(text.toString(), report.data().deepCopy().put("unusedFlags", names));
    }
}
