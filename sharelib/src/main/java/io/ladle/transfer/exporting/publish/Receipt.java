package io.ladle.transfer.exporting.publish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import io.ladle.store.RunIdentity;

/**
 * The proof that a run has published.
 *
 * @param input a path, or the name of staged rows
 * @param fingerprint stands for the input's files and for what was done with them
 */
record Receipt(RunIdentity run, String target, String input, String fingerprint, String time, Totals totals) {
    static final int VERSION = 1;

    ObjectNode toJson() {
        return totals.addTo(Json.document(VERSION)
                .put("runId", run.id())
                .put("attemptGroup", run.attemptGroup())
                .put("target", target)
                .put("input", input)
                .put("fingerprint", fingerprint)
                .put("time", time));
    }

    static Receipt fromJson(JsonNode json) {
        return new Receipt(
                new RunIdentity(Json.text(json, "runId"), Json.text(json, "attemptGroup")),
                Json.text(json, "target"),
                Json.text(json, "input"),
                Json.text(json, "fingerprint"),
                Json.text(json, "time"),
                Totals.fromJson(json));
    }
}
