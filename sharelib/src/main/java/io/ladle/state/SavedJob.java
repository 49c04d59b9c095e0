package io.ladle.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ladle.store.Json;
import java.util.List;

/**
 * A command line that is kept under a name. It holds no secret.
 *
 * @param flags each as one word, such as {@code --table=employee} or {@code -Dname=value}
 * @param connectorArguments what follows a bare {@code --}
 */
public record SavedJob(String tool, List<String> flags, List<String> connectorArguments) {
    static final int VERSION = 1;

    public ObjectNode toJson() {
        ObjectNode json = Json.document(VERSION).put("tool", tool);
        flags.forEach(json.putArray("flags")::add);
        connectorArguments.forEach(json.putArray("connectorArguments")::add);
        return json;
    }

    static SavedJob fromJson(JsonNode json) {
        return new SavedJob(Json.text(json, "tool"), Json.texts(json, "flags"), Json.texts(json, "connectorArguments"));
    }
}
