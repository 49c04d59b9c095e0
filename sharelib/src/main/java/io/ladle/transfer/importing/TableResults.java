package io.ladle.transfer.importing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.database.Snapshot;
import io.ladle.row.ErrorCode;
import io.ladle.row.FailureException;
import io.ladle.row.LadleException;
import io.ladle.row.TransientException;
import io.ladle.store.Json;
import io.ladle.transfer.Errors;
import io.ladle.transfer.Report;
import io.ladle.transfer.Run;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** What became of each table in an import of many. Any thread may add to it. */
final class TableResults {
    private static final int MOST_CAUSES_IN_A_MESSAGE = 10;

    private final Map<String, Report> reports = new ConcurrentSkipListMap<>();
    private final Map<String, LadleException> failures = new ConcurrentSkipListMap<>();
    private final long startedAt = System.nanoTime();
    private final Run run;

    TableResults(Run run) {
        this.run = run;
    }

    void succeeded(String table, Report report) {
        reports.put(table, report);
        if (report.data().has("rows")) {
            run.note(report.text());
        }
    }

    void failed(String table, Throwable error) {
        LadleException cause = Errors.explain(error);
        failures.put(table, cause);
        run.note("Failed on " + table + ": " + cause.getMessage() + " ["
                + cause.code().id() + "]");
    }

    Report done(Snapshot snapshot) {
        String tables = Report.count(reports.size(), "table");
        requireAll("Imported " + tables + ", but not ");
        ObjectNode data = data().put("rows", sum("rows")).put("bytes", sum("bytes"));
        return new Report(
                String.format(
                        Locale.ROOT,
                        "Imported %s, %s, %s, in %.1f s (%s).",
                        tables,
                        Report.count(sum("rows"), "row"),
                        Report.size(sum("bytes")),
                        (System.nanoTime() - startedAt) / 1e9,
                        consistency(snapshot)),
                data);
    }

    Report plan(Snapshot snapshot) {
        requireAll("Would fail on ");
        String plans =
                reports.values().stream().map(plan -> plan.text() + "\n\n").collect(Collectors.joining());
        return new Report(
                plans + "Would import " + Report.count(reports.size(), "table") + " (" + consistency(snapshot) + ").",
                data());
    }

    private static String consistency(Snapshot snapshot) {
        return snapshot.isShared() ? "all from one snapshot" : "each from its own point in time";
    }

    private long sum(String key) {
        return reports.values().stream()
                .mapToLong(report -> report.data().path(key).asLong())
                .sum();
    }

    private ObjectNode data() {
        ObjectNode data = Json.object().put("tables", reports.size());
        ObjectNode byTable = data.putObject("results");
        reports.forEach((table, report) -> byTable.set(table, report.data()));
        return data;
    }

    private void requireAll(String opening) {
        if (failures.isEmpty()) {
            return;
        }
        Set<ErrorCode> codes =
                failures.values().stream().map(LadleException::code).collect(Collectors.toSet());
        ErrorCode code = codes.size() == 1 ? codes.iterator().next() : ErrorCode.SEVERAL;
        String message = opening + String.join(", ", failures.keySet()) + "."
                + failures.entrySet().stream()
                        .limit(MOST_CAUSES_IN_A_MESSAGE)
                        .map(failure -> "\n  " + failure.getKey() + ": "
                                + failure.getValue().getMessage())
                        .collect(Collectors.joining());
        throw failures.values().stream().allMatch(TransientException.class::isInstance)
                ? new TransientException(code, message)
                : new FailureException(code, message);
    }
}
