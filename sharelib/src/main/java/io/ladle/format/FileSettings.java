package io.ladle.format;

import io.ladle.row.ValueRules;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How files are written or read.
 *
 * @param format a {@link Format#name}; empty on an export that leaves it to the files
 * @param options only what the user, a manifest or a Hive table has settled, since a format treats silence differently
 *     from a choice. The keys are stored in manifests. Each format names and reads its own.
 */
public record FileSettings(String format, Map<String, String> options, ValueRules rules, Conventions conventions)
        implements Serializable {
    public FileSettings {
        options = Map.copyOf(options);
    }

    public static FileSettings of(String format) {
        return new FileSettings(format, Map.of(), ValueRules.STRICT, Conventions.LADLE);
    }

    public Optional<String> option(String key) {
        return Optional.ofNullable(options.get(key));
    }

    public FileSettings with(String key, String value) {
        Map<String, String> changed = new TreeMap<>(options);
        changed.put(key, value);
        return new FileSettings(format, changed, rules, conventions);
    }

    public FileSettings withFormat(String name) {
        return new FileSettings(name, options, rules, conventions);
    }

    public FileSettings withRules(ValueRules newRules) {
        return new FileSettings(format, options, newRules, conventions);
    }
}
